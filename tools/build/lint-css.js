// SPDX-License-Identifier: MIT OR GPL-2.0-only
// lint-css.js FILE: finds bad syntax, unknown properties and bad values, with CSSTree.
/* eslint-env node */
'use strict';

const csstree = require('css-tree');
const fs = require('fs');

const file = process.argv[2];

function complain(line, message) {
	console.log(`${file}:${line}: ${message.split('\n')[0]}`);
	process.exitCode = 1;
}

// Debian's CSSTree is older than these forms, so it gets others that may stand in the same places.
const text = fs.readFileSync(file, 'utf8')
	.replace(/@(container|media) .*\(width [<>]=? \w+\)/g, '@media all')
	.replace(/\bcontainer:/g, '--container:')
	.replace(/\bmin\(/g, 'calc(')
	.replace(/\bCanvas\b/g, 'white');
const sheet = csstree.parse(text, { positions: true, onParseError: error => complain(error.line, error.message) });

csstree.walk(sheet, {
	visit: 'Declaration',
	enter(declaration) {
		if (declaration.property.startsWith('--'))
			return;

		// What has a variable in it is known only in the browser.
		const { error } = csstree.lexer.matchDeclaration(declaration);

		if (error && !error.message.includes('var()'))
			complain(declaration.loc.start.line, `${declaration.property}: ${error.message}`);
	},
});
