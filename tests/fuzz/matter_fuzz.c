// Matter files. An input is JSON, and matter.lua puts it to use.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run_lua("tests/fuzz/matter.lua", data, size);
    return 0;
}

static bool is_in_number(uint8_t byte)
{
    return byte && strchr("0123456789.e-", byte);
}

/// Half of the changes put an extreme in place of a number, and so keep the file well formed.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static const char *const extremes[] = {"0",     "1",    "-1",   "0.5",   "2",   "0.999999", "1e-300",
                                           "1e-12", "1e-9", "1e-6", "0.001", "10",  "89.9",     "100",
                                           "255",   "1e3",  "5e3",  "1e4",   "1e5", "1e6",      "-1e6",
                                           "1e9",   "1e12", "1e30", "1e300"};
    size_t start = size > 0 ? (size_t)rand_r(&seed) % size : 0;
    while (start < size && !(start > 0 && strchr(" [", data[start - 1]) && is_in_number(data[start])))
        start++;
    size_t end = start;
    while (end < size && is_in_number(data[end]))
        end++;
    const char *extreme = extremes[rand_r(&seed) % EB_COUNT(extremes)];
    size_t length = strlen(extreme);
    if (rand_r(&seed) % 2 || start == end || size - (end - start) + length > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)extreme[i];
    return size - (end - start) + length;
}
