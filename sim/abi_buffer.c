/* The descriptor that a driver would make for a buffer. */
#include "isa/buffer_format.h"
#include "sim/abi.h"
#include "sim/memory/resource.h"

enum { STRIDE_SHIFT = 16, RESOURCE_LEVEL_BIT = 24, MOST_COMPONENTS = 4 };
enum { NUMBER_UINT = 4, NUMBER_SINT = 5, NUMBER_FLOAT = 7 };
enum { SELECT_X = 4, SELECT_BITS = 3 };

/* A record is as many elements of the buffer's type as its stride holds, if a format has that many.
 */
static SplitFormat format_of(ScalarType type, uint32_t stride)
{
    /* By the size of an element, and then by the number of components. */
    static const uint8_t data_formats[][MOST_COMPONENTS] = {
        [1] = {1, 3, 0, 10}, [2] = {2, 5, 0, 12}, [4] = {4, 11, 13, 14}};
    type = scalar_size(type) > sizeof(uint32_t) ? SCALAR_U32
           : type == SCALAR_BF16                ? SCALAR_U16
                                                : type;
    unsigned size = scalar_size(type);
    unsigned components = MIN_OF(MAX_OF(stride / size, 1), MOST_COMPONENTS);
    components -= !data_formats[size][components - 1];
    return (SplitFormat){data_formats[size][components - 1], scalar_is_float(type) ? NUMBER_FLOAT
                                                             : scalar_is_signed(type)
                                                                 ? NUMBER_SINT
                                                                 : NUMBER_UINT};
}

void abi_buffer_descriptor(const Target *target, const RegisterSetting *setting, uint32_t words[4])
{
    uint32_t stride = setting->buffer.stride;
    bool counts_records = stride && target->family->range_check != RANGE_CHECK_BY_SWIZZLE;
    unsigned unified;
    SplitFormat format = format_of(setting->buffer.type, stride);
    words[0] = (uint32_t)setting->number;
    words[1] = (uint16_t)(setting->number >> 32) | stride << STRIDE_SHIFT;
    words[2] = (uint32_t)MIN_OF(setting->buffer.bytes / (counts_records ? stride : 1), UINT32_MAX);
    words[3] = 0;
    for (unsigned i = 0; i < MOST_COMPONENTS; i++)
        words[3] |= (SELECT_X + i) << SELECT_BITS * i;
    if (!target_has(target, FEATURE_UNIFIED_FORMATS)) {
        words[3] |= format.number << RESOURCE_NUMBER_FORMAT_SHIFT |
                    format.data << RESOURCE_DATA_FORMAT_SHIFT;
        return;
    }
    unified_format_find(target, format, &unified);
    words[3] |= unified << RESOURCE_FORMAT_SHIFT |
                (uint32_t)(stride ? BOUNDS_INDEX : BOUNDS_BYTES) << RESOURCE_BOUNDS_SHIFT |
                (uint32_t)!target_has(target, FEATURE_SIX_BIT_FORMATS) << RESOURCE_LEVEL_BIT;
}
