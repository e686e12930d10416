// SPDX-License-Identifier: MIT OR GPL-2.0-only
// What the tests ask the browser about a page.
/* exported faults, widths, boxes, names, headingAt, texts, scrollToRow */
'use strict';

function all(selector, within = document) {
	return Array.from(within.querySelectorAll(selector));
}

function lines(element) {
	const range = document.createRange();

	range.selectNodeContents(element);
	return Array.from(range.getClientRects());
}

function overlap(a, b) {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Lists all that cannot be read.
function faults() {
	const page = document.documentElement;
	const found = [];
	const check = (isRight, fault, element) => isRight || found.push(`${fault}: ${element.outerHTML.slice(0, 200)}`);

	check(page.scrollWidth <= page.clientWidth, 'scrolls sideways', page);
	for (const element of all('td, th, p, h2, figcaption, text, circle, .legend, .bar div, .stack > div')) {
		const { left, right } = element.getBoundingClientRect();

		check(left >= 0 && right <= page.clientWidth, 'out of view', element);
	}
	for (const part of all('.part'))
		check(part.scrollWidth <= part.clientWidth, 'scrolls sideways', part);
	for (const cell of all('td:not(:empty)')) {
		const isLabelled = getComputedStyle(cell, '::before').content !== 'none';
		const heading = cell.closest('table').rows[0].cells[cell.cellIndex];
		const isUnderHeading = heading.getBoundingClientRect().left === cell.getBoundingClientRect().left;

		check(cell.offsetWidth > 0 && cell.scrollWidth <= cell.clientWidth + 1, 'cut off', cell);
		if (cell.matches('.number')) {
			check(lines(cell).length === 1, 'a broken figure', cell);
			check(isLabelled || isUnderHeading, 'no heading', cell);
		}
	}
	for (const chart of all('figure')) {
		const labels = all('text', chart).map(label => label.getBoundingClientRect());

		check(labels.every(label => label.height >= 11), 'small labels', chart);
		check(labels.every(a => labels.every(b => a === b || !overlap(a, b))), 'labels overlap', chart);
	}
	return found;
}

// Gives the width of each bar, for each table.
function widths() {
	return all('.table').map(table => all('.bar div', table).map(bar => bar.getBoundingClientRect().width));
}

// Gives the start and the width of each box that has this name, as shares of its chart.
function boxes(name) {
	return all('.stack > div').filter(box => box.textContent === name).map(box => {
		const own = box.getBoundingClientRect(), chart = box.parentNode.getBoundingClientRect();

		return [(own.left - chart.left) / chart.width, own.width / chart.width];
	});
}

// Gives each name in the first table, and where its text starts, for each part of the table.
function names() {
	return all('table', document.querySelector('.table')).map(part =>
		all('tbody td:first-child:not(:empty)', part).map(cell => [cell.textContent, lines(cell)[0].left]));
}

// Gives the cells of the table at this position, or of its first part.
function texts(position) {
	const part = all('.table')[position].querySelector('table');

	return all('tbody tr', part).map(row => all('td', row).map(cell => cell.textContent));
}

// Brings the heading with this text into view, and gives its middle.
function headingAt(text, position) {
	const heading = all('th', all('.table')[position]).find(element => element.textContent === text);

	heading.scrollIntoView({ block: 'center' });

	const { x, y, width, height } = heading.getBoundingClientRect();

	return [x + width / 2, y + height / 2];
}

// Scrolls one part of the first table to a row. Gives the name that is then seen at the top of each part.
async function scrollToRow(position, row) {
	const parts = all('.part', document.querySelector('.table'));
	const rows = all('tbody tr', parts[position]);

	parts[0].scrollIntoView();
	await new Promise(resolve => {
		parts[position].addEventListener('scroll', resolve);
		parts[position].scrollTop = rows[row].offsetTop - rows[0].offsetTop;
	});
	return parts.map(part => {
		const { left, bottom } = part.querySelector('thead').getBoundingClientRect();

		return document.elementFromPoint(left + 8, bottom + 8).textContent;
	});
}
