// Constraints over relations alone.
(import 'constraints.jsonnet') + { use_segments: false }
