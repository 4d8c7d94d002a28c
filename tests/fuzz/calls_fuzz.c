// Sequences of calls on every system. calls.lua says what an input is.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run_lua("tests/fuzz/calls.lua", data, size);
    return 0;
}
