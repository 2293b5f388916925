// The bundled en-subevents. It needs the archive of en_teacher.jsonnet.
local news = import 'news.libsonnet';
(import 'joint.libsonnet') + {
  hieve:: 'corpus:hieve/xml#0:80',
  teacher:: 'build/en-teacher/model.tar.gz',
  train: news.hieve(self.hieve) + [news.typed, news.untyped { teacher: $.teacher, teacher_share: 0.7 }],
  num_epochs: 4,
  model+: { threshold: 0.3 },
}
