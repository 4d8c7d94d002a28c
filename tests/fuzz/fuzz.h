/// What the fuzz targets share. Each tests/fuzz/NAME_fuzz.c is a target, and NAME_seeds.lua gives its first
/// inputs. They run from the root of the source tree. docs/fuzzing.md says how.
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <emberbox/world.h>

// libFuzzer calls the first, and the second if a target has it. The third is its own mutator.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/// A scene with a little of all that a host keeps, for targets that need one.
#define FUZZ_SCENE "tests/fuzz/scene.lua"

/// Prints the message and aborts, which makes the input a finding.
_Noreturn void fuzz_fail(const char *format, ...) EB_PRINTF(1);

/// Refuses to hold more than 256 MB, so that a large world is an error and not the end of the run.
eb_allocator fuzz_allocator(void);
eb_world_def fuzz_world_def(void);
/// Fails if that allocator still holds anything.
void fuzz_require_all_freed(void);

/// Draws the world in a look that its tick chooses, picks at it, and takes the readings of what was picked.
void fuzz_draw(const eb_world *world);

/// Calls the function that the Lua file returns on the input. An error in it is a finding. The state lasts
/// from one input to the next. It has the Emberbox modules, tests/ on its path, and a module `fuzz`:
///   draw(world)
///   parse(json)             the text as a table, or nil
///   setMatter(world, json)  whether the world took the text as its matter file
///   files                   a table from name to bytes, in place of the disk
void fuzz_run_lua(const char *path, const uint8_t *data, size_t size);

#endif
