/* Which kinds of named modifier an instruction can have. */
#ifndef ISA_SYNTAX_PLACES_H
#define ISA_SYNTAX_PLACES_H

#include "isa/table.h"

/* Where a modifier may stand: a bit for each format, and above those for kinds of instruction. */
typedef uint64_t Places;
#define PLACE(number) (UINT64_C(1) << (FORMAT_COUNT + (number)))
#define SDWA PLACE(0)
#define SDWA_DST PLACE(1)
#define SDWA_SRC1 PLACE(2)
#define DPP PLACE(3)
#define DS_PAIR PLACE(4)
#define LDS_STORE PLACE(5)
#define F16_INTERP PLACE(6)
#define PACKED PLACE(7)
#define IMAGE_A16 PLACE(8)
#define IMAGE_R128 PLACE(9)
#define GLC_SLC PLACE(10)
#define SCOPE_BITS PLACE(11)
#define TAKES_LDS PLACE(12)
#define TRUTH_TABLE PLACE(13)
#define LANE_SWAP PLACE(14)
#define MATRIX PLACE(15)
#define MATRIX_ABID PLACE(16)
#define MATRIX_BLGP PLACE(17)
#define MATRIX_NEG PLACE(18)
#define DLC_BIT PLACE(19)
#define TH_SCOPE PLACE(20)
#define DPP_WAVE PLACE(32)
#define DPP_ROWS PLACE(33)
#define BYTE_SEL PLACE(34)
#define INDEX_KEY PLACE(35)
#define PERMLANE PLACE(36)
enum { BUFFER = BUFFER_FORMATS, FLAT = FLAT_FORMATS, VOP3P = IN(VOP3P) | IN(VOP3PX2) };

Places modifier_places(const Target *target, const Inst *inst);

#endif
