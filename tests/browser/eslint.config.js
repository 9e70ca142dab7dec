import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error', 'max-lines': ['error', 200] },
  },
  {
    files: ['src/web/page/*.js'],
    rules: {
      'no-eval': 'error',
      'no-restricted-properties': ['error', ...MARKUP_SINKS.map((property) => ({ property, message: 'Text from a game must stay text.' }))],
    },
  },
  { files: ['tests/browser/*.js'], languageOptions: { globals: globals.node } },
];
