// How words and sentences are cut. A model's config gets a copy of these lists, so editing them
// changes no model that is trained already.
local words(text) = [word for word in std.split(std.strReplace(text, '\n', ' '), ' ') if word != ''];

local any = {
  tokenizer: 'spacy',
  final_marks: '.!?…。！？।॥؟۔։።',
  // Each opening mark, and the marks that can close it.
  quotation_pairs: std.mapWithKey(function(_, closers) words(closers), {
    '"': '" “ ”',
    '``': "'' \"",
    "''": "''",
    '„': "“ ” \" ''",
    '“': '” “ "',
    '”': '”',
    '‟': '”',
    '»': '« »',
    '«': '»',
    "'": "' ’",
    '`': "' ´",
    '‚': "‘ ’ '",
    '‘': "’ '",
    '‛': '’',
    '›': '‹',
    '‹': '›',
  }),
  // Abbreviations that may end a sentence. The rules let them if one of sentence_starts follows.
  abbreviations: [],
  // Capitalised, these words mostly begin a sentence, even after an initial or no mark at all.
  // Without any, a segmenter with no outliner may begin a sentence at every capital.
  sentence_starts: [],
  // They show where a new speaker begins. Unless `verb_comes_first` is set, as for »Wer?« rief Anna,
  // they also show that a name after a quoted "?" or "!" begins no sentence.
  saying_verbs: [],
  // Endings that a parser makes words of their own, and whether after a name too.
  clitics: [],
  names_take_clitics: false,
  // A parser that splits at hyphens does not after these.
  bound_prefixes: [],

  // The rest is for our own tokenizer.
  // Abbreviations that end no sentence, and so keep their full stop.
  never_final: [],
  // A hyphen before them belongs to its word, as in "Haus- und Hoftor".
  conjunctions: [],
  // Words that begin with an apostrophe, without it.
  elisions: [],
  // Endings that begin with ".", ":", "*" or "/" and still belong to their word.
  inner_endings: words('.com .csv .de .doc .docx .edu .gov .htm .html .jpg .net .org .pdf .png .txt .xls .xlsx'),
  // Tokens of several marks, and the marks of which a run is one token.
  symbols: words(':) :( ;) :D :P'),
  repeated_marks: '*=$+#~<>',
  // The characters that end a web address.
  address_ends: '<>«»‹›“”„"[]',
};

local with_apostrophes(endings) = endings + [std.strReplace(each, "'", '’') for each in endings];

local own = {
  de: {
    tokenizer: 'rules',
    never_final: words(|||
      Abb Abs Abt Adr Anm Az Bd Dipl Dr Fa Fr Frl Gebr Gen Hl Hr Hrn Hrsg Ing Kap Mag Mlle Mme Mr
      Mrs Nr Prof St Tel Vgl allg bspw bzgl bzw ca cf dt ehem einschl engl evtl franz frz geb gegr
      gest ggf griech hl inkl insb ital kath lat lt sog vgl vs zzgl d.h u.a v.a z.B z.T
    |||),
    abbreviations: words(|||
      Aug Co Corp Dez Feb Inc Jan Jh Jr Ltd Mill Mio Mrd No Nov Okt Sep Sept Str etc ff usf usw
    |||),
    sentence_starts: words(|||
      Aber Alle Allerdings Alles Als Also Am An Auch Auf Aus Außerdem Bei Beim Bereits Bis Bisher
      Da Dabei Dafür Daher Damit Danach Dann Das Dazu Dem Den Denn Dennoch Der Deshalb Die Dies
      Diese Dieser Dieses Doch Dort Du Durch Ein Eine Einem Einen Einer Einige Er Erst Es Für Gegen
      Gestern Habe Heute Hier Ich Ihr Im Immer In Inzwischen Jetzt Kein Keine Laut Leider Man Mehr
      Mein Meine Mit Nach Nachdem Neben Nicht Noch Nun Nur Ob Obwohl Ohne Schon Sehr Sein Seine
      Seit Sie So Trotz Um Und Unser Unsere Unter Viele Vom Von Vor Warum Was Wegen Weil Wenn Wer
      Wie Wir Wo Während Zu Zudem Zum Zur Zwar Über
    |||),
    conjunctions: words('bzw oder sowie und'),
    elisions: words('n ne nen s'),
    inner_endings+: [mark + ending for mark in [':', '*'] for ending in words('e in innen n r')]
                    + words('/-in /-innen /in /innen'),
    clitics: with_apostrophes(["'s"]),
    // Always expanded. A parser learns others from its treebank.
    multiword_tokens: { [each + 's']: [each, 'das'] for each in words('an auf durch für hinter um unter vor über') }
                      + { [each + 'm']: [each, 'dem'] for each in words('bei hinter unter vor zu über') }
                      + { am: ['an', 'dem'], im: ['in', 'dem'], ins: ['in', 'das'], vom: ['von', 'dem'], zur: ['zu', 'der'] },
  },
  en: {
    tokenizer: 'rules',
    never_final: words(|||
      Capt Col Dr Ft Gen Gov Lt Messrs Mlle Mme Mr Mrs Ms Mt Prof Rep Rev Sen Sgt St cf vs e.g i.e
    |||),
    abbreviations: words(|||
      Aug Bros Co Corp Dec Feb Inc Jan Jr Ltd No Nov Oct Sep Sept Sr a.m al etc p.m
    |||),
    sentence_starts: words(|||
      A After Also An And As At But For He How However If In It My Our Please She So Thanks That
      The Then There These They This We What When You
    |||),
    saying_verbs: words(|||
      added answered asked asks called cried exclaimed replied said says shouted whispered
    |||),
    conjunctions: words('and or'),
    elisions: words('em s tis twas'),
    clitics: with_apostrophes(words("n't 's 'm 'd 'll 're 've '")),
    names_take_clitics: true,
    bound_prefixes: words('anti co e ex mid multi neo non post pre pro re semi sub un'),
  },
};

// What only a segmenter needs, on top of the lists above. The imports are the abbreviations that
// spaCy and sacremoses know.
local for_segmenters = {
  de: {
    abbreviations+: import 'my_library/abbreviations/de',
    never_final+: words('DR PROF med rer phil jur Urt Beschl Rn Rdnr Ziff Aufl Bde Tab'),
    sentence_starts+: words('Hatte Hätte Kaum Später Sofort Plötzlich Endlich Freilich Niemand Vielleicht Wäre'),
    verb_comes_first: true,
    saying_verbs: words(|||
      antwortete begann bemerkte dachte entgegnete erklärte erwiderte flüsterte fragt fragte fuhr meint
      meinte murmelte rief ruft sagt sagte schrie seufzte sprach stammelte versetzte wiederholte
    |||),
    elisions+: words('m nem nauf naus nein raus rein'),
  },
  en: {
    abbreviations+: (import 'my_library/abbreviations/en') + words(|||
      Ave Blvd Dept Esq Rd approx ch chap ed eds eq est ext fig figs ibid no para sec viz vol vols
    |||),
    never_final+: words('DR MR MRS'),
    saying_verbs+: words(|||
      began continued declared demanded echoed gasped groaned growled inquired insisted interrupted
      laughed murmured muttered observed pleaded protested remarked repeated retorted returned
      roared screamed sighed snapped sobbed stammered suggested thought urged wondered wrote yelled
    |||),
    elisions+: words('Em Tis Twas Twere Twill Twould bout cause cept cos d gainst ll m n neath re t ve til till twere twill twixt twould')
               + ['%02d' % year for year in std.range(0, 99)] + ['%d0s' % decade for decade in std.range(0, 9)],
  },
};

{
  // The code that begins the name of a UD treebank's file, as in fr_sequoia-ud-train.conllu.
  of_treebank(data)::
    local first = if std.isArray(data) then (data + [''])[0] else data;
    local parts = std.split(if std.isObject(first) then first.path else first, '/');
    local name = parts[std.length(parts) - 1], code = std.split(name, '_')[0];
    if std.findSubstr('-ud-', name) != [] && std.length(code) <= 3 then code,

  // `language` is a code, or an object that is used as it is, such as `get('de') + { ... }`.
  get(language)::
    if std.isString(language) then any + std.get(own, language, {}) + { code: language } else language,

  for_segmenter(language)::
    if std.isString(language) then $.get(language) + std.get(for_segmenters, language, {}) else language,
}
