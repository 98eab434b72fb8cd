/* AQL packets: what each waits for, and what it does. */
#ifndef API_HSA_PACKET_H
#define API_HSA_PACKET_H

#include "api/hsa/runtime.h"

/* Every kind has its completion signal in the same place. */
typedef union {
    uint16_t header;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier; /* an OR packet is laid out alike */
    hsa_amd_barrier_value_packet_t value_barrier;
} Packet;

static inline hsa_packet_type_t packet_type(uint16_t header)
{
    return (hsa_packet_type_t)(header >> HSA_PACKET_HEADER_TYPE &
                               low_bits(HSA_PACKET_HEADER_WIDTH_TYPE));
}

/* These two need the runtime's lock. The first gives what is wrong with a packet, or NULL. */
const char *packet_flaw(const Packet *packet);
/* Whether its signals let it go on. It forgets those that have done so, as they may change again.
 */
bool packet_is_free(Packet *packet);

/* Runs a dispatch packet to its end, without the lock. An error has been reported. */
hsa_status_t packet_dispatch(const hsa_kernel_dispatch_packet_t *packet, uint64_t *start,
                             uint64_t *end);

#endif
