; A kernel for no OS, which lists the values of the hardware's registers.
; options: --mcpu gfx600 --lanes 64
; edit: s/0xc0042/0xc0041/
; gives: fix: needs `COMPUTE_PGM_RSRC1.VGPRS = 2`
; edit: s/0xc0042/0xc0002/
; gives: fix: needs `COMPUTE_PGM_RSRC1.SGPRS = 1`
; edit: s/0x10084/0x8084/
; gives: `COMPUTE_PGM_RSRC2.LDS_SIZE = 2`
.section .AMDGPU.config
.long 0xb848, 0xc0042, 0xb84c, 0x10084
.text
.type k, @function
k:
    s_mov_b32 s12, -1
    s_mov_b32 m0, s12
    v_lshlrev_b32 v9, 3, v0
    ds_write_b32 v9, v0
    s_endpgm
