#include "core/printf.h"
#include "sim/hostcall.h"
#include "sim/printf.h"
#include "tests/support/test.h"

static const struct {
    const char *format;
    uint32_t words[8], sizes[4];
    const char *text;
} calls[] = {
    {"%d|%5u|%-4x|%%", {(uint32_t)-3, 7, 255}, {4, 4, 4}, "-3|    7|ff  |%"},
    {"%ld %hhd", {0, 1, 0x180}, {8, 4}, "4294967296 -128"},
    {"%.1f %g", {0x40200000, 0, 0x3ff80000}, {4, 8}, "2.5 1.5"},
    {"%v3hld %v2hhu", {1, 2, 3, 0, 4, 5}, {16, 8}, "1,2,3 4,5"},
    {"%s|%3c|%.2s", {0x00636261, 'x', 0x00636261}, {4, 4, 4}, "abc|  x|ab"},
    {"%n %d %d", {1}, {4}, "%n 1 %d"},
};

TEST_ROWS(formats_follow_opencl, COUNT_OF(calls))
{
    size_t count = 0;
    while (calls[row].sizes[count])
        count++;
    Text text = {0};
    printf_format(calls[row].format, (const uint8_t *)calls[row].words, calls[row].sizes, count,
                  &text);
    ck_assert_str_eq(text.data, calls[row].text);
    text_free(&text);
}

TEST(the_buffer_is_read_up_to_the_first_record_that_is_damaged)
{
    PrintfFormat format = {1, (const uint32_t[]){4}, 1, "n=%d\n"};
    Program program = {.printf_formats = {&format, 1, 1}};
    uint32_t words[64] = {UINT32_MAX, sizeof words, 1, 10, 1, 20, 9, 30};
    Text text = {0};
    printf_render(&program, &(Region){.size = sizeof words, .bytes = (uint8_t *)words}, &text);
    ck_assert_str_eq(text.data, "n=10\nn=20\n");
    text_free(&text);
}

/* Does what the device library does for one lane, and returns the answer. */
static uint64_t call_host(Region *region, uint32_t service, const uint64_t slot[8])
{
    enum { HEADERS, PAYLOADS, READY_STACK = 4, INDEX_MASK };
    uint64_t *buffer = (uint64_t *)(void *)region->bytes;
    uint64_t *header = buffer + (buffer[HEADERS] - region->base) / 8;
    uint64_t *payload = buffer + (buffer[PAYLOADS] - region->base) / 8;
    memcpy(header, (uint64_t[]){0, 1, service | UINT64_C(1) << 32}, 24);
    memcpy(payload, slot, 64);
    buffer[READY_STACK] = buffer[INDEX_MASK] + 1;
    if (!hostcall_serve(region))
        return UINT64_MAX;
    ck_assert(!buffer[READY_STACK] && header[2] == service);
    return payload[0];
}

TEST(a_hostcall_message_is_put_together_from_its_chunks)
{
    enum { PRINTF = 2, MALLOC = 3, BEGINS = 1, ENDS = 2, ONE_WORD = 1 << 5 };
    Memory memory = {0};
    Diag diag = {0};
    Region *region =
        memory_add(&memory, REGION_RUNTIME, "hostcall", hostcall_buffer_bytes(1), &diag);
    hostcall_prepare_buffer(region, 1);
    uint64_t slot[8] = {BEGINS | ONE_WORD};
    slot[0] = call_host(region, PRINTF, slot) | ENDS | 3 * ONE_WORD;
    memcpy(&slot[1], "%s=%d\0\0\0width\0\0", 16);
    slot[3] = (uint32_t)-4;
    ck_assert_uint_eq(call_host(region, PRINTF, slot), strlen("width=-4"));
    ck_assert_uint_eq(call_host(region, MALLOC, slot), UINT64_MAX);
    Text text = {0};
    hostcall_render(region, &text);
    ck_assert_str_eq(text.data, "width=-4");
    text_free(&text);
    memory_free(&memory);
}
