; A code object v2 kernel that stores 42, with metadata as loose as LLVM's reader of YAML allows.
; STEPPING is the last number of its ISA version.
.hsa_code_object_version 2, 1
.hsa_code_object_isa 8, 0, STEPPING, "AMD", "AMDGPU"
.section .AMDGPU.config
.text
.amdgpu_hsa_kernel answer
answer:
.amd_kernel_code_t
    enable_sgpr_kernarg_segment_ptr = 1
    user_sgpr_count = 2
    granulated_wavefront_sgpr_count = 1
.end_amd_kernel_code_t
    s_load_dwordx2 s[0:1], s[0:1], 8
    v_mov_b32 v2, 42
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v0, s0
    v_mov_b32 v1, s1
    flat_store_dword v[0:1], v2
    s_endpgm

.amd_amdgpu_hsa_metadata
{ Kernels:
    - { Name: answer,
        Args:
        - { Name: unused, Size: 4, Align: 4, ValueKind: ByValue }
        - { Name: result, Size: 8, Align: 8, ValueKind: GlobalBuffer }
        Attrs: { ReqdWorkGroupSize: [ 2, 1, 1 ] } CodeProps: { KernargSegmentSize: 16 }
      }
  Version: [ 1, 0 ] }
.end_amd_amdgpu_hsa_metadata
