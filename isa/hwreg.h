/* Hardware registers, as s_getreg and s_setreg name them, and the messages of s_sendmsg. */
#ifndef ISA_HWREG_H
#define ISA_HWREG_H

#include "isa/target.h"

/* A number may mean different registers on different chips. */
typedef enum {
    HWREG_MODE = 1,
    HWREG_STATUS,
    HWREG_TRAPSTS,
    HWREG_HW_ID,
    HWREG_GPR_ALLOC,
    HWREG_LDS_ALLOC,
    HWREG_IB_STS,
    HWREG_SH_MEM_BASES = 15,
    HWREG_XCC_ID = 20,
    /* RDNA */
    HWREG_FLAT_SCR_LO = 20, /* gfx12's SCRATCH_BASE */
    HWREG_FLAT_SCR_HI,
    HWREG_XNACK_MASK,
    HWREG_HW_ID1,
    HWREG_HW_ID2,
    HWREG_SHADER_CYCLES = 29,
    /* gfx12 */
    HWREG_STATE_PRIV = 4,
    HWREG_EXCP_FLAG_PRIV = 17,
    HWREG_EXCP_FLAG_USER,
    HWREG_TRAP_CTRL,
    HWREG_SCHED_MODE = 26,
    HWREG_SHADER_CYCLES_HI = 30,
} HwregId;

typedef struct {
    unsigned id, offset, width;
} Hwreg;

Hwreg hwreg_unpack(unsigned imm);
unsigned hwreg_pack(Hwreg hwreg);

typedef struct {
    const char *name;
    uint8_t id;
    uint8_t encodings; /* with a bit for each EncodingId */
    Feature needs;
} HwregName;

extern const HwregName hwreg_names[]; /* up to one without a name */
bool hwreg_name_applies(const Target *target, const HwregName *row);
const char *hwreg_name(const Target *target, unsigned id); /* NULL if it has no such register */

/* From gfx11, a message is the low byte of the immediate. */
enum {
    MSG_INTERRUPT = 1,
    MSG_DEALLOC_VGPRS = 3,
    MSG_RTN_GET_DOORBELL = 128,
    MSG_RTN_GET_DDID,
    MSG_RTN_GET_TMA,
    MSG_RTN_GET_REALTIME,
    MSG_RTN_SAVE_WAVE,
    MSG_RTN_GET_TBA,
    MSG_RTN_GET_TBA_TO_PC,
    MSG_RTN_GET_SE_AID_ID,
};

#endif
