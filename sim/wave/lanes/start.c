#include "sim/wave/start.h"

#include "sim/wave/lanes/chunk_move.h"

INLINE void start_vgprs(Wave *wave, WaveStart start, const uint32_t *ids, unsigned lanes)
{
    for (unsigned i = 0; i < start.id_count; i++, ids += WAVE_LANES) {
        _Pragma("GCC unroll 16") for (unsigned chunk = 0; chunk < lanes / CHUNK_LANES; chunk++)(
            (U32 *)&wave->vgpr[i])[chunk] = load_widened(ids + chunk * CHUNK_LANES, 4);
    }
    /* A value that the compiler cannot know, or it would make this a slower string instruction. */
    U32 zeros = splat(wave->sgpr[SLOT_ZERO]);
    for (unsigned i = start.first_zero; i < start.end_zero; i++) {
        _Pragma("GCC unroll 16") for (unsigned chunk = 0; chunk < lanes / CHUNK_LANES;
                                      chunk++)((U32 *)&wave->vgpr[i])[chunk] = zeros;
    }
}

void HOSTED(start_wave)(Wave *wave, const WaveStart *start, const uint32_t *ids)
{
    enum { REST = REG_SCALAR_COUNT % CHUNK_LANES, WHOLE = REG_SCALAR_COUNT - REST };
    const WaveStart known = *start; /* which no store here can change */
    _Pragma("GCC unroll 32") for (unsigned i = 0; i < WHOLE; i += CHUNK_LANES) *
        (U32 *)&wave->sgpr[i] = load_widened(known.sgprs + i, 4);
    memcpy(&wave->sgpr[WHOLE], known.sgprs + WHOLE, REST * sizeof *known.sgprs);
    if (known.lanes == WAVE_LANES)
        start_vgprs(wave, known, ids, WAVE_LANES);
    else
        start_vgprs(wave, known, ids, WAVE_LANES / 2);
}
