; case: RGA's header gives the chip, the wave size and the place of the ids
; run: gcnsim run k.s --grid 4 --group 2 --buf out=u32:4 --set 's[0:3]=&out' --expect out=u32:4:0,1,2,3
; has: main on gfx1030 (wave64)
; has: the bytes in the comments of 1 line
; has: s4 = workgroup id x
ShaderType = IL_SHADER_COMPUTE
shader main
  asic(GFX10_3)
  type(CS)
  sgpr_count(14)  vgpr_count(8)
  wave_size(64)
  v_lshl_add_u32  v0, s4, 1, v0                         // 000000000000: D7460000 04010204
  v_lshlrev_b32  v1, 2, v0                              // 000000000008: 34020082
  buffer_store_dword  v0, v1, s[0:3], 0 offen unknown   // 00000000000C: E0701000 80000001
  s_endpgm                                              // 000000000014: BF810000
end
codeLenInByte        = 24 bytes;
COMPUTE_PGM_RSRC2:USER_SGPR      = 4
COMPUTE_PGM_RSRC2:TGID_X_EN      = 1

; case: ACO's header, repeats and statistics; user SGPRs and strides are asked for
; run: gcnsim run k.s --lanes 2; gcnsim run k.s --buf b=u32:2 --set 's[4:7]=&b' --set s8=1; gcnsim run k.s --lanes 2 --buf b=u32:2 --set 's[4:7]=&b,stride=4' --set s8=10 --expect b=u32:2:30,31
; has: main reads s[4:8], and nothing in the listing says what is there
; has: indexes this buffer by records
Compute Shader
disasm:
BB0:
	v_mov_b32_e32 v3, v0                                        ; 7e060300
	v_add_u32_e32 v3, s8, v3                                    ; 68060608
	(then repeated 2 times)
	s_branch BB2                                                ; bf820001
BB1:
	s_endpgm                                                    ; bf810000
BB2:
	buffer_store_dword v3, v0, s[4:7], 0 idxen                  ; e0702000 80010300
	s_endpgm                                                    ; bf810000

Compute Shader:
*** SHADER STATS ***
SGPRs: 16
********************

; case: ids can be put in any register
; run: gcnsim run k.s --grid 2,4 --group 2,2 --set s9=group_y --set v5=item_y --buf b=u32:4 --set 's[4:7]=&b' --expect b=u32:4:0,1,2,3
; has: 8 work-items
v_lshl_add_u32 v1, s9, 1, v5
v_lshlrev_b32 v2, 2, v1
buffer_store_dword v1, v2, s[4:7], 0 offen

; case: a stride needs a descriptor
; run: gcnsim run k.s --buf b=u32:4 --set 's[4:5]=&b,stride=4'
; status: 2
; has: a stride is for a buffer descriptor
s_nop 0

; case: s_version gives the wave size, and s2 is no id inside a descriptor
; run: gcnsim run k.s; gcnsim run k.s --buf b=u32:1 --set 's[0:3]=&b'
; has: main reads s[0:3], and
; has: (wave64)
shader main
  asic(GFX11)
  s_version     UC_VERSION_GFX11 | UC_VERSION_W64_BIT   // 000000000000: B0802006
  buffer_store_b32 v0, off, s[0:3], 0
  s_endpgm
end
