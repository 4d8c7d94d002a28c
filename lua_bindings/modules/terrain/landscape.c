// `emberbox.terrain`: heights from and to lists, 16-bit PNGs and .r16 files.
#include "modules/files.h"
#include "modules/png.h"
#include "modules/terrain/arguments.h"

#include <math.h>
#include <string.h>

typedef struct options {
    const eb_value *taken;
    double scale;
    int32_t format;
} options;

enum { AS_PNG, AS_R16, AS_CENTIMETRES };
static const char *const format_names[] = {"png", "r16", "centimetres", "centimeters", NULL};

#define SCALE EB_FIELD(options, scale, "scale", NUMBER, .min = 1e-3, .max = 1e5, .fallback = 100)
static const eb_field landscape_fields[] = {
    SCALE,
    EB_FIELD(options, taken, "file", VALUE),
    EB_FIELD(options, taken, "bytes", VALUE),
    EB_FIELD(options, taken, "heights", VALUE),
    EB_FIELD(options, taken, "layers", VALUE),
    EB_FIELD(options, taken, "soils", VALUE),
};
static const eb_field export_fields[] = {
    SCALE, EB_FIELD(options, format, "format", CHOICE, .choices = format_names)};
static const eb_record landscape_record = EB_RECORD(options, landscape_fields),
                       export_record = EB_RECORD(options, export_fields);

/// Works out a side that was not given from the other, or both from a square.
static void fit_count(lua_State *L, const char *name, size_t count, int32_t size[2])
{
    double wide = size[0] ? size[0] : size[1] ? floor((double)count / size[1]) : floor(sqrt((double)count));
    double deep = size[1] ? size[1] : size[0] ? floor((double)count / size[0]) : wide;
    if (wide * deep != (double)count || count == 0) {
        if (size[0] || size[1])
            eb_lua_raise(L, "%s is the wrong size: it has %zu samples, and %.0f by %.0f columns need %.0f",
                         name, count, wide, eb_max(deep, 1), wide * eb_max(deep, 1));
        eb_lua_raise(L, "%s has %zu samples, which is not the size of a square; give nx and nz", name, count);
    }
    size[0] = (int32_t)wide;
    size[1] = (int32_t)deep;
}

static const void *decode_grey(lua_State *L, eb_lua_file file, int depth, int32_t size[2])
{
    eb_lua_png image = eb_lua_decode_png(L, file.name, file.bytes, file.size);
    if (image.depth != depth)
        eb_lua_raise(L, "%s has the wrong bit depth: it is %d-bit, and must be %d-bit", file.name,
                     image.depth, depth);
    if (image.channels != 1)
        eb_lua_raise(L, "%s has %d channels, and must be greyscale with no alpha", file.name, image.channels);
    if ((size[0] && size[0] != image.width) || (size[1] && size[1] != image.height))
        eb_lua_raise(L, "%s is the wrong size: it is %d by %d, and the terrain is %d by %d columns",
                     file.name, image.width, image.height, size[0] ? size[0] : image.width,
                     size[1] ? size[1] : image.height);
    size[0] = image.width;
    size[1] = image.height;
    return image.samples;
}

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

static const uint16_t *read_samples(lua_State *L, eb_lua_file file, int32_t size[2])
{
    if (eb_lua_is_png(file.bytes, file.size) || ends_with(file.name, ".png"))
        return decode_grey(L, file, 16, size);
    if (file.size % 2 || (size[0] && file.size == (size_t)size[0] * size[1]))
        eb_lua_raise(
            L, "%s has the wrong bit depth or size: its %zu bytes are not one 16-bit sample for each column",
            file.name, file.size);
    fit_count(L, file.name, file.size / 2, size);
    return memcpy(scratch_block(L, file.size), file.bytes, file.size); // for its alignment
}

static const double *read_centimetres(lua_State *L, int list, int32_t size[2])
{
    if (!lua_istable(L, list))
        eb_lua_wrong(L, list, "landscape.heights", "a list of centimetres");
    size_t count = lua_rawlen(L, list);
    fit_count(L, "landscape.heights", count, size);
    double *heights = scratch_block(L, count * sizeof *heights);
    for (size_t n = 0; n < count; n++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)n + 1);
        heights[n] = eb_lua_number(L, lua_gettop(L), "each of landscape.heights");
    }
    return heights;
}

/// Numbers the soils of a landscape's layers as they are first met.
typedef struct palette {
    int soils, seen; ///< Stack indices: the caller's map from layer to id, and ours from id to number.
    const char **ids;
    int32_t count;
} palette;

/// The number of the layer on top of the stack, which it pops.
static uint8_t number_layer(lua_State *L, palette *known)
{
    lua_pushvalue(L, -1);
    if (!lua_istable(L, known->soils) || lua_rawget(L, known->soils) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
    }
    if (lua_type(L, -1) != LUA_TSTRING)
        eb_lua_wrong(L, lua_gettop(L), "each layer",
                     "a soil's id, or a key of landscape.soils that gives one");
    lua_pushvalue(L, -1);
    if (lua_rawget(L, known->seen) == LUA_TNIL) {
        if (known->count == EB_MAX_SOILS)
            eb_lua_raise(L, "a landscape has at most %d soils", EB_MAX_SOILS);
        known->ids[known->count] = eb_lua_string(L, lua_gettop(L) - 1, "each layer");
        lua_pushinteger(L, known->count++);
        lua_replace(L, -2);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, known->seen);
    }
    uint8_t number = (uint8_t)lua_tointeger(L, -1);
    lua_pop(L, 3);
    return number;
}

static void read_layers(lua_State *L, int layers, int soils, int32_t size[2], eb_landscape *landscape)
{
    size_t count = (size_t)size[0] * size[1];
    const uint8_t *greys = NULL;
    if (lua_type(L, layers) == LUA_TSTRING)
        greys = decode_grey(L, eb_lua_read_file(L, eb_lua_string(L, layers, "landscape.layers")), 8, size);
    else if (lua_istable(L, layers))
        fit_count(L, "landscape.layers", lua_rawlen(L, layers), size);
    else
        eb_lua_wrong(L, layers, "landscape.layers", "a list of layers, or the name of a PNG file");
    uint8_t *numbers = scratch_block(L, count);
    palette known = {.soils = soils, .ids = scratch_block(L, EB_MAX_SOILS * sizeof(char *))};
    lua_newtable(L);
    known.seen = lua_gettop(L);
    for (size_t n = 0; n < count; n++) {
        if (greys && n > 0 && greys[n] == greys[n - 1]) {
            numbers[n] = numbers[n - 1];
            continue;
        }
        if (greys)
            lua_pushinteger(L, greys[n]);
        else
            lua_rawgeti(L, layers, (lua_Integer)n + 1);
        numbers[n] = number_layer(L, &known);
    }
    landscape->layers = numbers;
    landscape->soils = known.ids;
    landscape->soil_count = known.count;
}

void eb_lua_read_landscape(lua_State *L, int index, int32_t size[2], eb_landscape *landscape)
{
    luaL_checkstack(L, 32, NULL);
    push_shallow_copy(L, index, "landscape");
    int copy = lua_gettop(L), file = take_member(L, copy, "file"), bytes = take_member(L, copy, "bytes");
    int heights = take_member(L, copy, "heights"), layers = take_member(L, copy, "layers"),
        soils = take_member(L, copy, "soils");
    options given;
    eb_record_defaults(&landscape_record, &given);
    eb_lua_read_record(L, copy, "landscape", &landscape_record, &given);
    *landscape = (eb_landscape){.scale = given.scale};
    if (lua_isnil(L, file) + lua_isnil(L, bytes) + lua_isnil(L, heights) != 2)
        eb_lua_raise(L, "landscape needs exactly one of file, bytes and heights");
    if (!lua_isnil(L, soils) && !lua_istable(L, soils))
        eb_lua_wrong(L, soils, "landscape.soils", "a table from layer to soil");
    if (!lua_isnil(L, heights))
        landscape->centimetres = read_centimetres(L, heights, size);
    else if (!lua_isnil(L, file))
        landscape->samples =
            read_samples(L, eb_lua_read_file(L, eb_lua_string(L, file, "landscape.file")), size);
    else if (lua_type(L, bytes) == LUA_TSTRING)
        landscape->samples = read_samples(
            L, (eb_lua_file){"landscape.bytes", lua_tostring(L, bytes), lua_rawlen(L, bytes)}, size);
    else
        eb_lua_wrong(L, bytes, "landscape.bytes", "a string");
    if (!lua_isnil(L, layers))
        read_layers(L, layers, soils, size, landscape);
    eb_lua_charge(L, (double)size[0] * size[1]);
}

static void push_centimetres(lua_State *L, const eb_terrain *terrain)
{
    const eb_terrain_def *def = eb_terrain_options(terrain);
    double zero = 0;
    for (int32_t n = 0; n < def->stratum_count; n++)
        zero += def->strata[n].thickness;
    lua_createtable(L, def->nx * def->nz, 0);
    for (int32_t n = 0; n < def->nx * def->nz; n++) {
        eb_column column;
        eb_terrain_column(terrain, n % def->nx, n / def->nx, &column);
        lua_pushnumber(L, 100 * (column.height - zero));
        lua_rawseti(L, -2, n + 1);
    }
}

int eb_lua_export_heights(lua_State *L)
{
    eb_terrain *terrain = check_terrain(L);
    const eb_terrain_def *def = eb_terrain_options(terrain);
    size_t count = (size_t)def->nx * def->nz;
    options given;
    eb_record_defaults(&export_record, &given);
    eb_lua_read_record(L, 2, "options", &export_record, &given);
    if (given.format == AS_PNG)
        eb_lua_check_png_size(L, &(eb_lua_png){def->nx, def->nz, 1, 16, NULL});
    eb_lua_charge(L, 4 * (double)count);
    if (given.format >= AS_CENTIMETRES) {
        push_centimetres(L, terrain);
        return 1;
    }
    uint16_t *samples = scratch_block(L, count * sizeof *samples);
    raise_on_failure(L, terrain, eb_terrain_export(terrain, given.scale, samples));
    if (given.format == AS_PNG)
        eb_lua_push_png(L, &(eb_lua_png){def->nx, def->nz, 1, 16, samples});
    else
        lua_pushlstring(L, (const char *)samples, count * sizeof *samples);
    return 1;
}
