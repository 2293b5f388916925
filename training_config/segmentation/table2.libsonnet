// The data of the paper's Table 2: Kafka and Mann with rule-made trees, each work split 60/20/20.
// Der Heizer is left out because it is the first chapter of Amerika. Die Verwandlung and
// Tonio Kröger are left out whole, for testing on unseen works.
local works = [
  'gutenberg-kafka/21593-0.txt',
  'gutenberg-kafka/21989-0.txt',
  'gutenberg-kafka/23532-8.txt',
  'gutenberg-kafka/25791-0.txt',
  'gutenberg-kafka/30655-8.txt',
  'gutenberg-mann/12053-8.txt',
  'gutenberg-mann/12108-8.txt',
  'gutenberg-mann/35328-0.txt',
  'gutenberg-mann/36766-0.txt',
  'refcor-kafka',
];
local part(name) = ['corpus:%s#%s' % [work, name] for work in works];
{
  mixed_copies:: 0,
  train:: [{ path: path, mixed_copies: $.mixed_copies } for path in part('train')],
  validation:: part('dev'),
  test_data_path: part('test'),
}
