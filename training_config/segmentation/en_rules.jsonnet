// The bundled "en-rules".
(import 'rules.jsonnet') + { language: 'en' }
