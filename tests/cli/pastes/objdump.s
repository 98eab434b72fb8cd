; case: an edited listing keeps its branches, and its text counts rather than its bytes
; run: gcnsim run k.s --lanes 1 --set v0=0 --expect v0=u32:1:6
; has: a function
$ llvm-objdump -d f.o

f.o:	file format elf64-amdgpu

Disassembly of section .text:

0000000000000000 <f>:
	s_mov_b32 s4, 2                                            // 000000000000: BE840082
	v_add_u32_e32 v0, 2, v0                                    // 000000000004: 68000081
	v_add_u32_e32 v0, 1, v0
	s_sub_u32 s4, s4, 1                                        // 000000000008: 80848104
	s_cmp_lg_u32 s4, 0                                         // 00000000000C: BF078004
	s_cbranch_scc1 65532                                       // 000000000010: BF85FFFC <f+0x4>
	s_setpc_b64 s[30:31]                                       // 000000000014: BE801D1E
		...

; case: symbolized branches, whose labels each function has anew, without addresses
; run: gcnsim run k.s --kernel g --lanes 1 --expect v0=u32:1:2
; has: g(int) on gfx900
<f(int)>:
	s_branch L0
<L0>:
	s_setpc_b64 s[30:31]
<g(int)>:
	v_mov_b32_e32 v0, 2
	s_branch L0
	v_mov_b32_e32 v0, 3
<L0>:
	s_setpc_b64 s[30:31]

; case: a linked call across padding that the listing leaves out
; run: gcnsim run k.s --lanes 1 --expect v0=u32:1:5
; has: k on gfx900
0000000000001600 <five>:
	v_mov_b32_e32 v0, 5                                        // 000000001600: 7E000285
	s_setpc_b64 s[30:31]                                       // 000000001604: BE801D1E
		...
0000000000001700 <k>:
	s_getpc_b64 s[4:5]                                         // 000000001700: BE841C00
	s_add_u32 s4, s4, 0xfffffefc                               // 000000001704: 8004FF04 FFFFFEFC
	s_addc_u32 s5, s5, -1                                      // 00000000170C: 8205FF05 FFFFFFFF
	s_swappc_b64 s[30:31], s[4:5]                              // 000000001714: BE9E1E04
	s_endpgm                                                   // 000000001718: BF810000

; case: relocations name the callee; without them the call is refused
; run: gcnsim run k.s --lanes 1 --expect v0=u32:1:5 && grep -v R_AMDGPU k.s > plain.s && gcnsim run plain.s
; status: 2
; has: k on gfx900
; has: plain.s:7:2: error: the linker has yet to fill in this address
Disassembly of section .text:
0000000000000000 <five>:
	v_mov_b32_e32 v0, 5                                        // 000000000000: 7E000285
	s_setpc_b64 s[30:31]                                       // 000000000004: BE801D1E
0000000000000100 <k>:
	s_getpc_b64 s[4:5]                                         // 000000000100: BE841C00
	s_add_u32 s4, s4, lit(0x0)                                 // 000000000104: 8004FF04 00000000
		0000000000000108:  R_AMDGPU_REL32_LO	.text+0x4
	s_addc_u32 s5, s5, lit(0x0)                                // 00000000010C: 8205FF05 00000000
		0000000000000110:  R_AMDGPU_REL32_HI	.text+0xc
	s_swappc_b64 s[30:31], s[4:5]                              // 000000000114: BE9E1E04
	s_endpgm                                                   // 000000000118: BF810000

; case: the bytes tell the chip where the text does not
; run: gcnsim run k.s --lanes 1 && gcnsim run k.s --mcpu gfx900
; status: 2
; has: f on gfx1100
; has: the bytes in its comments are for gfx1100
0000000000000000 <f>:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)                    // 000000000000: BF890000
	v_mul_f32_e32 v0, v0, v0                                   // 000000000004: 10000100
	s_setpc_b64 s[30:31]                                       // 000000000008: BE80481E

; case: a branch to a line that was deleted goes to the next, and one past the listing is refused
; run: gcnsim run k.s --lanes 1 --expect v0=u32:1:0 && head -2 k.s > cut.s && gcnsim run cut.s
; status: 2
; has: label 'at_0x8' is not defined
0000000000000000 <f>:
	s_branch 1                                                 // 000000000000: BF820001 <f+0x8>
	v_mov_b32_e32 v0, 5                                        // 000000000004: 7E000285
	s_setpc_b64 s[30:31]                                       // 00000000000C: BE801D1E
