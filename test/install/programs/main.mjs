import * as library from 'sha1scope';
import * as crypto from 'sha1scope/crypto';
import inputs from './inputs.cjs';
import exercise from './exercise.cjs';

void exercise(library, crypto, inputs).then((answers) => console.log(JSON.stringify(answers)));
