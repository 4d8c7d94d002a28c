#include "cli/csv.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 4096, PATH_SIZE = 512 };

/// Some spreadsheets trim spaces before they look.
static bool starts_a_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r\n", first);
}

void csv_quote(eb_buffer *out, const char *text)
{
    eb_buffer_print(out, starts_a_formula(text) ? "\"'" : "\"");
    for (; *text; text++)
        eb_buffer_append(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    eb_buffer_print(out, "\"");
}

static eb_status too_many_columns(eb_error *error)
{
    return eb_fail(error, EB_LIMIT, "the report has more than the %d values that a CSV may have",
                   MOST_COLUMNS);
}

/// Returns how many plain values there are below `value`.
static int flatten(const char *path, const eb_value *value, eb_buffer *cells)
{
    int position = 0, count = 0;
    EB_EACH_CHILD(child, value) {
        char name[PATH_SIZE], number[16];
        snprintf(number, sizeof number, "%d", ++position);
        snprintf(name, sizeof name, "%s%s%s", path, path[0] ? "." : "", child->key ? child->key : number);
        count += flatten(name, child, cells);
    }
    if (value->type >= EB_ARRAY)
        return count;
    eb_buffer_append(cells, path, strlen(path) + 1);
    if (value->type == EB_STRING)
        csv_quote(cells, value->string);
    else if (isfinite(value->number))
        eb_json_write(cells, value);
    eb_buffer_append(cells, "", 1);
    return 1;
}

eb_status csv_flatten(const eb_value *report, eb_buffer *cells, eb_error *error)
{
    if (flatten("", report, cells) > MOST_COLUMNS)
        return too_many_columns(error);
    return cells->failed ? eb_fail_memory(error) : EB_OK;
}

/// Puts a cell in its column. `next` is the likeliest column, as most rows are alike.
static eb_status place(csv_table *table, const char *path, const char *cell, int *next, eb_error *error)
{
    int column = *next < table->column_count && strcmp(table->columns[*next].name, path) == 0 ? *next : 0;
    while (column < table->column_count && strcmp(table->columns[column].name, path) != 0)
        column++;
    if (column == MOST_COLUMNS)
        return too_many_columns(error);
    if (column == table->column_count) {
        const char *name = eb_arena_string(&table->names, path, strlen(path));
        if (!name || !EB_RESERVE(&table->names.allocator, table->columns, column + 1))
            return eb_fail_memory(error);
        table->columns[table->column_count++].name = name;
    }
    table->columns[column].cell = cell;
    *next = column + 1;
    return EB_OK;
}

static eb_status scratch_failed(eb_error *error)
{
    return eb_fail(error, EB_BAD_DATA, "cannot keep the CSV's rows in a temporary file: %s", strerror(errno));
}

/// Columns that come to light later go between a row's two parts.
typedef struct row_header {
    size_t columns, first_bytes, last_bytes;
} row_header;

eb_status csv_add_row(csv_table *table, const char *before, const char *cells, size_t size, const char *after,
                      eb_error *error)
{
    table->rows = table->rows ? table->rows : tmpfile();
    if (!table->rows)
        return scratch_failed(error);
    for (int i = 0; i < table->column_count; i++)
        table->columns[i].cell = "";
    int next = 0;
    for (size_t at = 0; at < size;) {
        const char *path = cells + at, *cell = path + strlen(path) + 1;
        EB_TRY(place(table, path, cell, &next, error));
        at = (size_t)(cell - cells) + strlen(cell) + 1;
    }

    eb_buffer line = {0};
    eb_buffer_print(&line, "%s", before);
    for (int i = 0; i < table->column_count; i++) {
        eb_buffer_append(&line, ",", 1);
        eb_buffer_append(&line, table->columns[i].cell, strlen(table->columns[i].cell));
    }
    row_header header = {(size_t)table->column_count, line.size, 0};
    eb_buffer_print(&line, "%s%s\n", table->leading < table->own_count ? "," : "", after);
    header.last_bytes = line.size - header.first_bytes;
    bool kept = !line.failed && fwrite(&header, sizeof header, 1, table->rows) == 1 &&
                fwrite(line.data, line.size, 1, table->rows) == 1;
    eb_buffer_free(&line);
    return kept ? EB_OK : scratch_failed(error);
}

static void append_name(eb_buffer *line, const char *name)
{
    eb_buffer_append(line, ",", line->size > 0);
    csv_quote(line, name);
}

static bool is_own(const csv_table *table, const char *name)
{
    for (int i = 0; i < table->own_count; i++) {
        if (strcmp(table->own_names[i], name) == 0)
            return true;
    }
    return false;
}

static eb_status write_header(const csv_table *table, FILE *out, eb_error *error)
{
    eb_buffer line = {0};
    for (int i = 0; i < table->leading; i++)
        append_name(&line, table->own_names[i]);
    for (int i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        char renamed[PATH_SIZE + 8];
        snprintf(renamed, sizeof renamed, "report.%s", name);
        append_name(&line, is_own(table, name) ? renamed : name);
    }
    for (int i = table->leading; i < table->own_count; i++)
        append_name(&line, table->own_names[i]);
    eb_status status = line.failed ? eb_fail_memory(error) : EB_OK;
    if (status == EB_OK)
        fprintf(out, "%s\n", line.data);
    eb_buffer_free(&line);
    return status;
}

static void copy_bytes(FILE *from, FILE *to, size_t count)
{
    while (count-- > 0)
        putc(getc(from), to);
}

eb_status csv_write(csv_table *table, FILE *out, eb_error *error)
{
    EB_TRY(write_header(table, out, error));
    if (!table->rows)
        return EB_OK;
    if (fseek(table->rows, 0, SEEK_SET) != 0)
        return scratch_failed(error);
    for (row_header header; fread(&header, sizeof header, 1, table->rows) == 1;) {
        copy_bytes(table->rows, out, header.first_bytes);
        for (size_t i = header.columns; i < (size_t)table->column_count; i++)
            putc(',', out);
        copy_bytes(table->rows, out, header.last_bytes);
    }
    return ferror(table->rows) ? scratch_failed(error) : EB_OK;
}

void csv_free(csv_table *table)
{
    if (table->rows)
        fclose(table->rows);
    eb_free(&table->names.allocator, table->columns);
    eb_arena_free(&table->names);
}
