#include "frontend/ir/attributes.h"

#include <ctype.h>
#include <string.h>

enum { ANY_ACCESS = IR_READS | IR_WRITES };

/* One item of `key(item, location: item)`. */
typedef struct {
    const char *location; /* NULL if it names none */
    const char *word;
    const char *rest;
} Item;

static bool next_item(Item *item)
{
    const char *text = item->rest ? strpbrk(item->rest, "(,") : NULL;
    if (!text)
        return false;
    text += 1 + strspn(text + 1, " \t\r\n");
    const char *end = text + strcspn(text, ":,)");
    item->location = *end == ':' ? text : NULL;
    item->word = item->rest = *end == ':' ? end + 1 + strspn(end + 1, " \t\r\n") : text;
    return true;
}

static Item first_item(const IrAttrs *attrs, const char *key)
{
    const IrAttr *attr = ir_find_attr(attrs, key);
    return (Item){.rest = attr && !attr->value ? attr->text : NULL};
}

unsigned ir_pointer_effects(const IrAttrs *attrs)
{
    return (attrs->flags & (IR_ATTR_READNONE | IR_ATTR_WRITEONLY) ? 0 : IR_READS) |
           (attrs->flags & (IR_ATTR_READNONE | IR_ATTR_READONLY) ? 0 : IR_WRITES);
}

/* What a word of memory(...) or captures(...) permits. */
static unsigned permitted_by(const char *word)
{
    if (starts_with(word, "readwrite") || starts_with(word, "provenance"))
        return ANY_ACCESS;
    return starts_with(word, "read")      ? IR_READS
           : starts_with(word, "write")   ? IR_WRITES
           : starts_with(word, "address") ? IR_CAPTURES_ADDRESS
                                          : 0;
}

IrMemoryEffects ir_memory_effects(const IrAttrs *attrs)
{
    Item item = first_item(attrs, "memory");
    IrMemoryEffects effects = {0};
    if (!item.rest)
        effects.arguments = effects.other = ir_pointer_effects(attrs);
    while (next_item(&item)) {
        if (!item.location)
            effects.arguments = effects.other = permitted_by(item.word);
        else if (starts_with(item.location, "argmem"))
            effects.arguments = permitted_by(item.word);
    }
    if (ir_find_attr(attrs, "inaccessiblememonly"))
        effects = (IrMemoryEffects){0};
    if (ir_find_attr(attrs, "argmemonly") || ir_find_attr(attrs, "inaccessiblemem_or_argmemonly"))
        effects.other = 0;
    return effects;
}

IrCaptures ir_captures(const IrAttrs *attrs)
{
    Item item = first_item(attrs, "captures");
    if (!item.rest && !ir_find_attr(attrs, "nocapture"))
        return (IrCaptures){IR_CAPTURES_ALL, IR_CAPTURES_ALL};
    IrCaptures captures = {0};
    bool of_result = false;
    while (next_item(&item)) {
        of_result |= item.location != NULL;
        *(of_result ? &captures.result : &captures.other) |= permitted_by(item.word);
    }
    if (!of_result)
        captures.result = captures.other;
    return captures;
}

size_t ir_attr_numbers(const IrAttrs *attrs, const char *key, int64_t *numbers, size_t room)
{
    const IrAttr *attr = ir_find_attr(attrs, key);
    size_t count = 0;
    for (const char *text = !attr ? "" : attr->value ? attr->value : attr->text; *text;) {
        if (!isdigit((unsigned char)text[*text == '-'])) {
            text++;
            continue;
        }
        char *end;
        int64_t number = strtoll(text, &end, starts_with(text, "0x") ? 16 : 10);
        if (count++ < room)
            numbers[count - 1] = number;
        text = end;
    }
    return count;
}
