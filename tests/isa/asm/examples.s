; Each case gives these bytes of .text, in hexadecimal.

; case: arithmetic and its precedence
.byte 1 + 2 * 3, 1 + 2 | 4, 1 << 2 + 1, -7 / 2, 7 % 4, ~0, !5
; bytes: 070705fd03ff00

; case: comparisons and logic
.byte 2 > 1, 1 == 2, 3 && 4, 0 || 0, -1 >> 60
; bytes: ff0001000f

; case: ways to write a number
.byte 0x1f, 0b101, 017, 0ffh, 'a', '\n', ';'
; bytes: 1f050fff610a3b

; case: functions
.byte max(1, 9, 3), or(1, 4), alignto(9, 8), extrasgprs(1, 0, 0), extrasgprs(1, 1, 0)
; bytes: 0905100206

; case: a symbol that is set twice
.byte later + 1
later = 4
later = 9
.byte later
; bytes: 0509

; case: a symbol that depends on a later one
a = b + 1
b = 2
.if a == 3
.byte a
.endif
; bytes: 03

; case: differences of labels
start: .byte end - start, . - start
end:
; bytes: 0201

; case: a quoted name
"odd name" = 5
.byte "odd name"
; bytes: 05

; case: .dc
.dc.b 1
.dc.w 2
.dc.l 3
.dc.s 1.0
; bytes: 010200030000000000803f

; case: integers
.short 0x102
.long -2
.quad 1
; bytes: 0201feffffff0100000000000000

; case: strings
.ascii "a;\101\x42"
.asciz "//"
; bytes: 613b41422f2f00

; case: floats
.float 1.5
.double -2
; bytes: 0000c03f00000000000000c0

; case: LEB128
.uleb128 300
.sleb128 -2
.uleb128 x
x = 1
; bytes: ac027e8180808000

; case: fills
.zero 2
.skip 2, 7
.fill 2, 2, 0x102
; bytes: 0000070702010201

; case: code is padded with s_nop
.byte 1
.p2align 3
; bytes: 01000000000080bf

; case: .align32
.long 1
.align32 8, 0xbf800001
; bytes: 01000000010080bf

; case: .balign and .org
.byte 1
.balign 4, 9
.org 6, 8
. = . + 1
; bytes: 01090909080800

; case: the stack of sections
.byte 1
.pushsection .data
.byte 2
.popsection
.rodata
.previous
.byte 3
; bytes: 0103

; case: comments
# one
.byte 1 /* two
 three */ .byte 2 // four
.BYTE 3 ; it's five
; bytes: 010203

; case: numbered labels
1: s_branch 1f
1: s_branch 1b
s_branch 1b
; bytes: 000082bfffff82bffeff82bf

; case: an operand that is defined later
s_mov_b32 s0, size
size = 3
; bytes: ff0080be03000000

; case: a symbol in a register's number
n = 2
v_mov_b32 v[n + 1], n
.byte .amdgcn.next_free_vgpr
; bytes: 8202067e04

; case: a macro's arguments
.macro m a, b=2
.byte \a, \b
.endm
m 1
m 3 4
m b=6, a=5
m 1 + 1, (2 * 4)
; bytes: 0102030405060208

; case: vararg
.macro m a, rest:vararg
.byte \rest, \a
.endm
m 1, 2, 3
; bytes: 020301

; case: recursion
.macro m n
.if \n
.byte \n
m (\n - 1)
.endif
.endm
m 3
; bytes: 030201

; case: \@, \() and .exitm
.macro m x
l\@: .byte 0x\x\()0 + \@
.exitm
.byte 9
.endm
m 1
m 2
; bytes: 1021

; case: .purgem
.macro m
.byte 1
.endm
.purgem m
.macro m
.byte 2
.endm
m
; bytes: 02

; case: .altmacro evaluates %
.altmacro
.macro m x
.byte 1\x
.endm
m %(1 + 2)
; bytes: 0d

; case: .altmacro needs no backslash
.altmacro
.macro m x
.byte x
.endm
m 4
; bytes: 04

; case: .altmacro leaves an earlier macro alone
n = 1
.macro m n, vmcnt
s_waitcnt vmcnt(\vmcnt + n)
.endm
.altmacro
m 7, 2
; bytes: 730f8cbf

; case: nested .rept
i = 0
.rept 2
.rept 2
.byte i
i = i + 1
.endr
.endr
.rept 0
.byte 9
.endr
; bytes: 00010203

; case: .irp and .irpc
.irp a, 1, 2
.irpc b, 34
.byte 0x\a\b
.endr
.endr
; bytes: 13142324

; case: a skipped branch is not parsed
.if 0
.if junk(
.else
.endif
.elseif 1
.byte 1
.else
.byte 2
.endif
; bytes: 01

; case: .ifdef, .ifc and .ifb
.ifdef x
.byte 1
.endif
.ifc a, a
.byte 2
.endif
.ifb
.byte 3
.endif
; bytes: 0203

; case: .end
.byte 1
.end
junk
; bytes: 01

; case: a generic target
.amdgcn_target "amdgcn-amd-amdhsa--gfx9-generic"
.byte .amdgcn.gfx_generation_number
; bytes: 09

; case: the target of a RUN line
; RUN: llvm-mc -mcpu=tahiti %s
s_mov_b32 s0, 0
; bytes: 800380be

; case: a target that is named late
s_mov_b32 s0, 0
.amd_amdgpu_isa "amdgcn-unknown-unknown--gfx700"
; bytes: 800380be

; case: .hsa_code_object_isa
.hsa_code_object_isa 8,0,3,"AMD","AMDGPU"
.byte .option.machine_version_stepping
; bytes: 03

; case: the later code objects' symbols are the default
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
.byte .option.machine_version_major
; bytes: 0309

; case: a skipped v2 directive
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
.if 0
.hsa_code_object_version 2, 1
.endif
; bytes: 03

; case: a v2 directive after the symbols
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
.hsa_code_object_version 2, 1
; bytes: 02

; case: a v2 directive under .if
.if 1
.hsa_code_object_version 2, 1
.endif
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
; bytes: 02

; case: PAL has the symbols of v2
.amdgcn_target "amdgcn-amd-amdpal--gfx900"
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
; bytes: 02

; case: a v2 symbol that the text sets
.option.machine_version_major = 1
.ifdef .option.machine_version_major
.byte 2
.endif
.ifdef .amdgcn.gfx_generation_number
.byte 3
.endif
; bytes: 0203

; case: inst_offset
flat_load_dword v1, v[2:3] inst_offset:8
; bytes: 080050dc02000001

; case: a scaled matrix instruction is a load of its scales, and then the plain one
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:9], v[12:19], v[20:23], v24, v25 op_sel:[1,1,0] cbsz:3 blgp:1
; bytes: 0018acd318330200000badd304195224

; case: gfx942 takes the older names of matrix instructions
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[2:5]
; bytes: 0080c2d300030a04

; case: in a unified file the AGPRs follow the VGPRs
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.byte totalnumvgprs(3, 5), totalnumvgprs(0, 5), totalnumvgprs(later, 1), extrasgprs(0, 0, 0)
later = 32
; bytes: 0b052406

; case: llc's operand of eight registers for a format that fills four
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], v[0:3] cbsz:4
; bytes: 0004add304190204
