/// PNG bytes to and from pixels, for levels and height maps. Values pass unchanged: no gamma is applied.
#ifndef EB_MODULES_PNG_H
#define EB_MODULES_PNG_H

#include "modules/bind.h"

#define EB_LUA_MAX_PNG_SIDE 16384
#define EB_LUA_MAX_PNG_BYTES (256 << 20) ///< Once decoded.

typedef struct eb_lua_png {
    int32_t width, height;
    int32_t channels;    ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA. A palette becomes RGB or RGBA.
    int32_t depth;       ///< Bits in a sample: 8 or 16. Fewer than 8 are scaled up to 8.
    const void *samples; ///< Rows from the top, with no padding: uint8_t, or uint16_t in the CPU's order.
} eb_lua_png;

bool eb_lua_is_png(const void *bytes, size_t size);
/// Raises, with `name` first, if the bytes are not a whole PNG within the limits. It leaves a scratch on the
/// stack, which holds the samples.
eb_lua_png eb_lua_decode_png(lua_State *L, const char *name, const void *bytes, size_t size);
/// One pixel as 8-bit red, green, blue and alpha, whatever the image's own form.
void eb_lua_png_rgba(const eb_lua_png *image, int x, int y, uint8_t rgba[4]);
/// Raises unless an image of that size is within the limits. It needs no samples.
void eb_lua_check_png_size(lua_State *L, const eb_lua_png *image);
/// Pushes the file's bytes as a string. Use 1 channel of 16 bits for heights, and 4 of 8 for colours.
void eb_lua_push_png(lua_State *L, const eb_lua_png *image);

#endif
