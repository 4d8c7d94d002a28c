// Heightmaps and other pictures that are read. heightmap.lua says what an input is.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run_lua("tests/fuzz/heightmap.lua", data, size);
    return 0;
}
