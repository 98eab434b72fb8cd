#include "sim/hostcall.h"

#include "core/printf.h"
#include "isa/inst.h"
#include "sim/printf.h"

#include <string.h>

enum { MAX_PACKETS = 4096, SLOT_WORDS = 8, SERVICE_PRINTF = 2, NO_CHUNK = 0 };

/* A message comes in chunks. The first word of each describes it, and the rest are its data. */
enum { CHUNK_BEGINS = 1, CHUNK_ENDS = 2, CHUNK_LENGTH_SHIFT = 5, CHUNK_ID_SHIFT = 8 };
enum { MAX_MESSAGE_CHUNKS = 1024 };

typedef struct {
    uint64_t next, lanes;
    uint32_t service, waiting;
} PacketHeader;

typedef struct {
    uint64_t slots[WAVE_LANES][SLOT_WORDS];
} Payload;

/* Its first word has the id of the chunk before it, which is that chunk's index in the log. */
typedef struct {
    uint64_t words[SLOT_WORDS];
} Chunk;

enum { LOG_CHUNKS = PRINTF_BUFFER_BYTES / sizeof(Chunk) };

typedef struct {
    /* The device library's buffer_t */
    uint64_t headers_address, payloads_address, doorbell, free_stack, ready_stack, index_mask;
    uint64_t signal[8]; /* an amd_signal_t without a mailbox */
    uint64_t chunk_count;
    Chunk log[LOG_CHUNKS];
    PacketHeader headers[MAX_PACKETS];
    Payload payloads[];
} Buffer;

bool hostcall_is_used(const Program *program)
{
    enum { INTERRUPT = 1 };
    Inst send = isa_make(OP_s_sendmsg, FORM_PLAIN);
    send.imm = INTERRUPT;
    isa_complete(program->target, &send);
    uint8_t bytes[MAX_INST_BYTES];
    unsigned size = isa_encode(program->target, &send, bytes);
    FOR_EACH(segment, &program->segments)
        if (segment->executable && segment->bytes &&
            memmem(segment->bytes, segment->size, bytes, size))
            return true;
    return false;
}

/* One for each wave that may be in progress, as a power of two. */
static uint64_t packet_count(uint64_t waves)
{
    uint64_t count = 2;
    while (count < MIN_OF(waves, MAX_PACKETS))
        count *= 2;
    return count;
}

uint64_t hostcall_buffer_bytes(uint64_t waves)
{
    return sizeof(Buffer) + packet_count(waves) * sizeof(Payload);
}

/* A stack links packets by index, with a tag above it; 0 ends it. */
void hostcall_prepare_buffer(Region *region, uint64_t waves)
{
    Buffer *buffer = (Buffer *)(void *)region->bytes;
    uint64_t count = packet_count(waves);
    buffer->headers_address = region->base + offsetof(Buffer, headers);
    buffer->payloads_address = region->base + offsetof(Buffer, payloads);
    buffer->doorbell = region->base + offsetof(Buffer, signal);
    buffer->index_mask = count - 1;
    buffer->free_stack = count;
    for (uint64_t i = 0; i + 1 < count; i++)
        buffer->headers[i].next = count + i + 1;
}

static void add_word(Text *bytes, uint64_t word)
{
    text_add_bytes(bytes, &word, sizeof word);
}

/* A message is a word that names the stream, the format, and the arguments, all padded to words. */
static void print_message(const Text *message, Text *out)
{
    const char *end = message->data + message->length, *format = message->data + sizeof(uint64_t);
    if (message->length <= sizeof(uint64_t))
        return;
    const char *arguments =
        format + MIN_OF(align_up(strlen(format) + 1, 8), (uint64_t)(end - format));
    VEC(uint32_t) sizes = {0};
    const char *rest = format;
    char conversion;
    for (const char *at = arguments; at < end && (conversion = printf_next_conversion(&rest));) {
        uint64_t size = conversion == 's' ? align_up(strlen(at) + 1, 8) : 8;
        VEC_PUSH(&sizes, (uint32_t)MIN_OF(size, (uint64_t)(end - at)));
        at += VEC_LAST(&sizes);
    }
    printf_format(format, (const uint8_t *)arguments, sizes.items, sizes.count, out);
    VEC_FREE(&sizes);
}

static void print_chunks(const Buffer *buffer, uint64_t last, Text *out)
{
    uint64_t chain[MAX_MESSAGE_CHUNKS];
    size_t count = 0;
    for (uint64_t id = last; id != NO_CHUNK && id < LOG_CHUNKS && count < COUNT_OF(chain);) {
        chain[count++] = id;
        id = buffer->log[id].words[0] >> CHUNK_ID_SHIFT;
    }
    Text message = {0};
    while (count) {
        const uint64_t *words = buffer->log[chain[--count]].words;
        for (unsigned i = 1; i <= (words[0] >> CHUNK_LENGTH_SHIFT) % SLOT_WORDS; i++)
            add_word(&message, words[i]);
    }
    if (message.length)
        print_message(&message, out);
    text_free(&message);
}

/* The answer is the next chunk's first word or, after the last, the number of characters. */
static uint64_t receive_chunk(Buffer *buffer, const uint64_t *words)
{
    uint64_t id = ++buffer->chunk_count;
    if (id >= LOG_CHUNKS)
        return 0;
    memcpy(buffer->log[id].words, words, sizeof(Chunk));
    if (words[0] & CHUNK_BEGINS)
        buffer->log[id].words[0] &= low_bits(CHUNK_ID_SHIFT);
    if (!(words[0] & CHUNK_ENDS))
        return id << CHUNK_ID_SHIFT;
    Text text = {0};
    print_chunks(buffer, id, &text);
    uint64_t length = text.length;
    text_free(&text);
    return length;
}

bool hostcall_serve(Region *region)
{
    Buffer *buffer = (Buffer *)(void *)region->bytes;
    uint64_t count = (region->size - sizeof(Buffer)) / sizeof(Payload);
    for (uint64_t served = 0; buffer->ready_stack && served < count; served++) {
        uint64_t index = buffer->ready_stack % count;
        PacketHeader *header = &buffer->headers[index];
        if (header->service != SERVICE_PRINTF)
            return false;
        FOR_EACH_BIT(lane, header->lanes) {
            uint64_t *slot = buffer->payloads[index].slots[lane];
            slot[0] = receive_chunk(buffer, slot);
        }
        header->waiting = 0;
        buffer->ready_stack = header->next;
    }
    return true;
}

void hostcall_render(const Region *region, Text *out)
{
    const Buffer *buffer = (const Buffer *)(const void *)region->bytes;
    uint64_t id = 1;
    for (; id <= buffer->chunk_count && id < LOG_CHUNKS && out->length < PRINTF_TEXT_BYTES; id++)
        if (buffer->log[id].words[0] & CHUNK_ENDS)
            print_chunks(buffer, id, out);
    if (id <= buffer->chunk_count)
        text_add(out, PRINTF_OVERFLOW_NOTE);
}
