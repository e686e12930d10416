// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "rows.h"

struct rows rows_start(const char *const *keys, size_t nr_keys, size_t nr_texts)
{
	struct rows rows = { .keys = keys, .nr_keys = nr_keys };

	if (output_format == OUTPUT_JSON) {
		rows.array = json_array();
		return rows;
	}
	for (size_t i = 0; i < nr_keys; i++)
		upmc_table_column(&rows.table, i < nr_texts ? UPMC_COLUMN_TEXT : UPMC_COLUMN_NUMBER,
				  "%s", keys[i]);
	print_table(&rows.table);
	return rows;
}

void rows_add(struct rows *rows, json_t *row)
{
	if (rows->array) {
		json_array_append_new(rows->array, row);
		return;
	}
	for (size_t i = 0; i < rows->nr_keys; i++) {
		const json_t *value = json_object_get(row, rows->keys[i]);

		if (json_is_integer(value))
			upmc_table_cell(&rows->table, "%" JSON_INTEGER_FORMAT,
					json_integer_value(value));
		else if (json_is_real(value))
			upmc_table_cell(&rows->table, "%.15g", json_real_value(value));
		else
			upmc_table_cell(&rows->table, "%s", json_string_value(value) ?: "");
	}
	print_table(&rows->table);
	json_decref(row);
}

void rows_finish(struct rows *rows, json_t *document)
{
	upmc_table_free(&rows->table);
	if (!rows->array) {
		json_decref(document);
		return;
	}
	json_object_set_new(must(document), "rows", rows->array);
	print_json(document);
}
