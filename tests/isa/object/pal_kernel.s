; A function, and a kernel that only PAL metadata describes.
.type f,@function
f: s_waitcnt 0
s_setpc_b64 s[30:31]
.p2align 8
.type k,@function
k: s_endpgm
.amdgpu_pal_metadata
amdpal.pipelines:
- .hardware_stages:
    .cs: {.entry_point: k, .scratch_memory_size: 0x10}
  .registers:
    '0x2e13 (COMPUTE_PGM_RSRC2)': 0x884
.end_amdgpu_pal_metadata
