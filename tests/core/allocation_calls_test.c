// Refuses each allocation of every call and of coupled steps. allocation_calls.lua does the work, on worlds
// whose allocator is this file's.
#include "../support/modules.h"
#include "support.h"

#include <lualib.h>

static heap counts;

/// load(bytes): the world of a save.
static int l_load(lua_State *L)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    eb_world_def def = world_on(&counts);
    eb_error error;
    if (eb_world_load(&def, bytes, size, &eb_lua_push_world(L)->world, NULL, &error) != EB_OK)
        return luaL_error(L, "%s", error.message);
    return 1;
}

/// destroy(world): the bytes that are then left.
static int l_destroy(lua_State *L)
{
    eb_lua_world *handle = eb_lua_check_world(L, 1);
    eb_world_destroy(handle->world);
    eb_lua_set_world(handle, NULL);
    lua_pushinteger(L, (lua_Integer)counts.bytes);
    return 1;
}

/// refuse(nth): counted from now. 0 refuses none.
static int l_refuse(lua_State *L)
{
    counts.requests = 0;
    counts.refuse = (long)luaL_checkinteger(L, 1);
    return 0;
}

/// requests(): how many there have been since `refuse`.
static int l_requests(lua_State *L)
{
    lua_pushinteger(L, counts.requests);
    return 1;
}

static void add_modules(lua_State *L)
{
    static const luaL_Reg calls[] = {{"load", l_load},
                                     {"destroy", l_destroy},
                                     {"refuse", l_refuse},
                                     {"requests", l_requests},
                                     {NULL, NULL}};
    push_loaded_modules(L);
    lua_newtable(L);
    eb_lua_register(L, calls);
    lua_setfield(L, -2, "heap");
}

static void run_in_lua(const char *function, const char *argument)
{
    char source[200];
    snprintf(source, sizeof source, "package.path = 'tests/?.lua' require('core.allocation_calls').%s('%s')",
             function, argument);
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    add_modules(L);
    REQUIRE(luaL_dostring(L, source) == LUA_OK, "%.2000s", lua_tostring(L, -1));
    lua_close(L);
}

static const char *const owners[] = {"World", "chemistry", "fluids", "Film",
                                     "sand",  "terrain",   "bodies", "explosions"};

START_TEST(every_call_survives_the_refusal_of_each_allocation)
{
    run_in_lua("walkCalls", owners[_i]);
}
END_TEST

static const char *const stories[] = {"puddleFire", "spreadingGround", "depot", "eruption"};

START_TEST(coupled_steps_survive_the_refusal_of_each_allocation)
{
    run_in_lua("walkStory", stories[_i]);
}
END_TEST

SUITE(allocation_calls)
{
    TCase *tests = tcase_create("allocation_calls");
    tcase_add_loop_test(tests, every_call_survives_the_refusal_of_each_allocation, 0, EB_COUNT(owners));
    tcase_add_loop_test(tests, coupled_steps_survive_the_refusal_of_each_allocation, 0, EB_COUNT(stories));
    return suite_of("allocation_calls", tests);
}
