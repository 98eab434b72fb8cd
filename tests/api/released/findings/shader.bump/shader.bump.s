	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5

	.text
	.protected bump
	.globl bump
	.p2align 8
	.type bump,@function
bump:
	v_mov_b32_e32 v0, 0
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_u32_e32 v1, 2, v1
	global_store_dword v0, v1, s[0:1]
	s_endpgm
.Lend0:
	.size bump, .Lend0-bump
; 32 bytes of code, 2 SGPRs, 2 VGPRs, 0 bytes of scratch
