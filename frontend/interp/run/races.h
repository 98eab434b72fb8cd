/* One byte of the shadow, and the races of its accesses. */
#ifndef FRONTEND_INTERP_RUN_RACES_H
#define FRONTEND_INTERP_RUN_RACES_H

#include "frontend/interp/run/order.h"

typedef struct {
    const Stored *stored;
    const Rule *atomic; /* if all writes that another could still race with were of this kind */
    Visit write, read;
    uint32_t reader;   /* tells the operation that made `read` from others; or SEVERAL */
    uint32_t timeline; /* of its atomic writes, or 0 */
    uint8_t index, original, uses;
    uint8_t write_scope, read_scope; /* the least Scope that another could still race with */
    bool write_is_synchronous, read_is_synchronous;
} Byte;

bool byte_follows_write(const IrWave *wave, const Touch *touch, const Byte *byte, bool writes);
/* Whether no work-item at all can still race with the visit. */
bool visit_is_past(const IrWave *wave, const Touch *touch, const Visit *visit);
void byte_record_read(const IrWave *wave, const Touch *touch, Byte *byte);
void byte_record_write(const IrWave *wave, const Touch *touch, Byte *byte, bool replaces);
bool byte_races_with_write(IrWave *wave, const Touch *touch, const Byte *byte, bool writes);
/* A load that came too early cannot be taken back, so the run will be repeated. */
void byte_check_earlier_reads(IrWave *wave, const Touch *touch, const Byte *byte, unsigned index,
                              bool changes);

#endif
