// libpng leaves by longjmp, as Lua does. So all its memory is a scratch's, and Lua is never called from
// inside it.
#include "modules/png.h"

#include <png.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8 };

typedef struct codec {
    eb_lua_scratch *scratch;
    const char *unread;
    size_t left;
    eb_error error;
} codec;

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    return eb_arena_alloc(&((codec *)png_get_mem_ptr(png))->scratch->arena, size);
}

static void leave_to_scratch(png_structp png, png_voidp block)
{
    (void)png;
    (void)block;
}

static void fail(png_structp png, png_const_charp message)
{
    eb_error_set(&((codec *)png_get_error_ptr(png))->error, EB_BAD_DATA, "%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep into, size_t size)
{
    codec *from = png_get_io_ptr(png);
    if (size > from->left)
        png_error(png, "the file is cut short");
    memcpy(into, from->unread, size);
    from->unread += size;
    from->left -= size;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    eb_buffer_append(&((codec *)png_get_io_ptr(png))->scratch->buffer, bytes, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

/// PNG's samples are big-endian.
static void use_own_byte_order(png_structp png)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
}

static size_t row_size(const eb_lua_png *image)
{
    return (size_t)image->width * (size_t)(image->channels * image->depth / 8);
}

static eb_status check_size(const eb_lua_png *image, eb_error *error)
{
    if (image->width < 1 || image->height < 1 || image->width > EB_LUA_MAX_PNG_SIDE ||
        image->height > EB_LUA_MAX_PNG_SIDE || row_size(image) * (size_t)image->height > EB_LUA_MAX_PNG_BYTES)
        return eb_fail(error, EB_LIMIT,
                       "%dx%d pixels is outside the limits of 1 to %d a side and %d MB in all", image->width,
                       image->height, EB_LUA_MAX_PNG_SIDE, EB_LUA_MAX_PNG_BYTES >> 20);
    return EB_OK;
}

static eb_status read_image(png_structp png, png_infop info, codec *from, eb_lua_png *image)
{
    png_set_read_fn(png, from, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // texts and profiles can be huge
    png_read_info(png, info);
    png_set_expand(png);
    use_own_byte_order(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *image = (eb_lua_png){.width = (int32_t)png_get_image_width(png, info),
                          .height = (int32_t)png_get_image_height(png, info),
                          .channels = png_get_channels(png, info),
                          .depth = png_get_bit_depth(png, info)};
    EB_TRY(check_size(image, &from->error));
    uint8_t *samples = eb_arena_alloc(&from->scratch->arena, row_size(image) * (size_t)image->height);
    if (!samples)
        return eb_fail_memory(&from->error);
    for (int row = 0; row < passes * image->height; row++)
        png_read_row(png, samples + row_size(image) * (size_t)(row % image->height), NULL);
    png_read_end(png, NULL);
    image->samples = samples;
    return EB_OK;
}

static eb_status decode(codec *from, eb_lua_png *image)
{
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, from, fail, ignore_warning, from,
                                               allocate, leave_to_scratch);
    png_infop info = png_create_info_struct(png);
    if (!info)
        return eb_fail_memory(&from->error);
    if (setjmp(png_jmpbuf(png)))
        return EB_BAD_DATA;
    return read_image(png, info, from, image);
}

bool eb_lua_is_png(const void *bytes, size_t size)
{
    return size >= SIGNATURE_SIZE && png_sig_cmp(bytes, 0, SIGNATURE_SIZE) == 0;
}

eb_lua_png eb_lua_decode_png(lua_State *L, const char *name, const void *bytes, size_t size)
{
    if (!eb_lua_is_png(bytes, size))
        eb_lua_raise(L, "%.200s: not a PNG file", name);
    codec from = {.scratch = eb_lua_push_scratch(L), .unread = bytes, .left = size};
    eb_lua_png image = {0};
    if (decode(&from, &image) != EB_OK)
        eb_lua_raise(L, "%.200s: cannot read this PNG: %s", name, from.error.message);
    eb_lua_charge(L, (double)image.width * image.height);
    return image;
}

void eb_lua_png_rgba(const eb_lua_png *image, int x, int y, uint8_t rgba[4])
{
    size_t first = ((size_t)y * (size_t)image->width + (size_t)x) * (size_t)image->channels;
    for (int channel = 0; channel < 4; channel++) {
        size_t at = first + (size_t)(channel == 3 ? image->channels - 1 : image->channels > 2 ? channel : 0);
        rgba[channel] = image->depth == 8 ? ((const uint8_t *)image->samples)[at]
                                          : (uint8_t)(((const uint16_t *)image->samples)[at] >> 8);
    }
    if (image->channels % 2 == 1)
        rgba[3] = 0xFF;
}

static void write_image(png_structp png, png_infop info, const eb_lua_png *image)
{
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                      PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, image->depth,
                 color_types[image->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    use_own_byte_order(png);
    for (int row = 0; row < image->height; row++)
        png_write_row(png, (const uint8_t *)image->samples + row_size(image) * (size_t)row);
    png_write_end(png, NULL);
}

static eb_status encode(codec *to, const eb_lua_png *image)
{
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, to, fail, ignore_warning, to, allocate,
                                                leave_to_scratch);
    png_infop info = png_create_info_struct(png);
    if (!info)
        return eb_fail_memory(&to->error);
    if (setjmp(png_jmpbuf(png)))
        return EB_BAD_DATA;
    png_set_write_fn(png, to, write_bytes, flush_nothing);
    write_image(png, info, image);
    return to->scratch->buffer.failed ? eb_fail_memory(&to->error) : EB_OK;
}

void eb_lua_check_png_size(lua_State *L, const eb_lua_png *image)
{
    eb_error error;
    eb_lua_raise_on_failure(L, check_size(image, &error), &error);
}

void eb_lua_push_png(lua_State *L, const eb_lua_png *image)
{
    codec to = {0};
    eb_lua_check_png_size(L, image);
    eb_lua_charge(L, 2.0 * image->width * image->height);
    lua_pushnil(L); // the result's place, below the scratch
    int result = lua_gettop(L);
    to.scratch = eb_lua_push_scratch(L);
    eb_lua_raise_on_failure(L, encode(&to, image), &to.error);
    lua_pushlstring(L, to.scratch->buffer.data, to.scratch->buffer.size);
    lua_replace(L, result);
    lua_settop(L, result);
}
