const exercise = require('./exercise.cjs');

void exercise(require('sha1scope'), require('sha1scope/crypto'), require('./inputs.cjs')).then(
  (answers) => console.log(JSON.stringify(answers)),
);
