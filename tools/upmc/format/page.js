// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Sorts a table by the heading that is clicked, and keeps its parts level. html.c has the hash of this file.
'use strict';

const collator = new Intl.Collator('en', { numeric: true });

// Gives a number or a text, or null for a cell that has no value.
function valueIn(cell) {
	const text = cell.textContent;

	if (cell.dataset.value)
		return Number(cell.dataset.value);
	if (!cell.classList.contains('number'))
		return text || null;

	const number = parseFloat(text.replace(/^<=|,/g, '').replace('inf', 'Infinity'));

	if (Number.isNaN(number))
		return null;
	return number;
}

// What has no value comes last in either direction.
function compare(a, b, sign) {
	if (a === null || b === null)
		return Number(a === null) - Number(b === null);
	if (typeof a === 'number' && typeof b === 'number')
		return sign * (Number(a > b) - Number(a < b));
	return sign * collator.compare(a, b);
}

function sorted(list, keyOf, sign) {
	return list
		.map(entry => ({ entry, key: keyOf(entry) }))
		.sort((a, b) => compare(a.key, b.key, sign))
		.map(({ entry }) => entry);
}

// A wide table comes in parts, and a line is one row of each. An item is a named line and those that continue it.
function readItems(parts) {
	const top = [];
	const lists = [top]; // the list that takes the next item, for each depth
	const rowsOfParts = parts.map(part => Array.from(part.querySelectorAll('tbody tr')));
	let item = null;

	rowsOfParts[0].forEach((row, i) => {
		if (!item || !row.classList.contains('continued')) {
			const depth = Math.min(Number(row.style.getPropertyValue('--depth')), lists.length - 1);

			item = { lines: [], children: [] };
			lists[depth].push(item);
			lists.splice(depth + 1, Infinity, item.children);
		}
		item.lines.push(rowsOfParts.map(rows => rows[i]));
	});
	return top;
}

function moveName(from, to) {
	to.cells[0].append(...from.cells[0].childNodes);
	from.classList.add('continued');
	to.classList.remove('continued');
}

// The threads of a region are sorted. The lines of a benchmark are not: each names a quantity of its own.
function sortLines(item, keyOf, sign) {
	const [named] = item.lines;

	if (item.lines.length === 1 || named[0].querySelectorAll('.name').length > 1)
		return;
	item.lines = sorted(item.lines, keyOf, sign);
	named.forEach((row, part) => moveName(row, item.lines[0][part]));
}

// Gives all lines in order. An item goes by its first line, and its children follow it.
function sortItems(items, keyOf, sign) {
	items.forEach(item => sortLines(item, keyOf, sign));
	return sorted(items, item => keyOf(item.lines[0]), sign)
		.flatMap(item => item.lines.concat(sortItems(item.children, keyOf, sign)));
}

// The first click puts the greatest number first, or the first name. The next reverses that.
function nextOrder(heading) {
	const order = heading.getAttribute('aria-sort');

	if (order === 'ascending')
		return 'descending';
	if (!order && heading.classList.contains('number'))
		return 'descending';
	return 'ascending';
}

function makeSortable(table) {
	const parts = Array.from(table.querySelectorAll('table'));
	const headings = table.querySelectorAll('th');
	const items = readItems(parts);

	function sortBy(heading) {
		const order = nextOrder(heading);
		const part = parts.indexOf(heading.closest('table'));
		const keyOf = line => valueIn(line[part].cells[heading.cellIndex]);
		const lines = sortItems(items, keyOf, { ascending: 1, descending: -1 }[order]);

		headings.forEach(other => other.removeAttribute('aria-sort'));
		heading.setAttribute('aria-sort', order);
		parts.forEach(({ tBodies: [body] }, i) => {
			// Taking the rows out one by one would take long in a large table.
			body.replaceChildren();
			lines.forEach(line => body.append(line[i]));
		});
		parts.forEach(({ parentNode: pane }) => pane.scrollTo(0, 0));
	}

	for (const heading of headings) {
		if (!heading.textContent || !items.length)
			continue;

		// The click of a button, which a key can make too, rises to its heading.
		const button = document.createElement('button');

		button.append(...heading.childNodes);
		heading.append(button);
		heading.addEventListener('click', () => sortBy(heading));
	}
}

// Goes by rows and not by pixels, since a name may take more lines in one part than in another.
function scrollLike(leader, follower) {
	const [from, to] = [leader, follower].map(part => part.querySelector('tbody').rows);
	const offset = (rows, i) => rows[i].offsetTop - rows[0].offsetTop;
	const top = Array.from(from).findIndex((row, i) => offset(from, i) + row.offsetHeight > leader.scrollTop);
	const hidden = (leader.scrollTop - offset(from, top)) / from[top].offsetHeight;

	follower.scrollTop = offset(to, top) + hidden * to[top].offsetHeight;
}

function keepLevel(table) {
	const parts = Array.from(table.querySelectorAll('.part'));
	const followed = new Map(); // where each part was put, so that it does not then lead

	parts.forEach(leader => leader.addEventListener('scroll', () => {
		if (followed.get(leader) === leader.scrollTop)
			return;
		followed.delete(leader);
		for (const follower of parts.filter(part => part !== leader)) {
			scrollLike(leader, follower);
			followed.set(follower, follower.scrollTop);
		}
	}));
}

document.addEventListener('DOMContentLoaded', () => {
	document.querySelectorAll('.table').forEach(makeSortable);
	document.querySelectorAll('.scrolled').forEach(keepLevel);
});
