// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Sorts a table by the heading that is clicked. html.c has the hash of this file.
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

// A wide table comes in parts. An item is a named row and those that continue it, in each part.
function readItems(parts) {
	const top = [];
	const lists = [top]; // the list that takes the next item, for each depth
	const rowsOfParts = parts.map(part => Array.from(part.querySelectorAll('tbody tr')));
	let item = null;

	rowsOfParts[0].forEach((row, i) => {
		if (!item || !row.classList.contains('continued')) {
			const depth = Math.min(Number(row.style.getPropertyValue('--depth')), lists.length - 1);

			item = { rows: parts.map(() => []), children: [] };
			lists[depth].push(item);
			lists.splice(depth + 1, Infinity, item.children);
		}
		rowsOfParts.forEach((rows, part) => item.rows[part].push(rows[i]));
	});
	return top;
}

// Gives @items in order, each followed by its children in order.
function sorted(items, keyOf, sign) {
	return items
		.map(item => ({ item, key: keyOf(item) }))
		.sort((a, b) => compare(a.key, b.key, sign))
		.flatMap(({ item }) => [item].concat(sorted(item.children, keyOf, sign)));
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
		const keyOf = item => valueIn(item.rows[part][0].cells[heading.cellIndex]);
		const inOrder = sorted(items, keyOf, { ascending: 1, descending: -1 }[order]);

		headings.forEach(other => other.removeAttribute('aria-sort'));
		heading.setAttribute('aria-sort', order);
		parts.forEach(({ tBodies: [body] }, i) => {
			// Taking the rows out one by one would take long in a large table.
			body.replaceChildren();
			inOrder.forEach(item => body.append(...item.rows[i]));
		});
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

document.addEventListener('DOMContentLoaded', () => document.querySelectorAll('.table').forEach(makeSortable));
