; Two waves swap values through the LDS, and keep a table in scratch.
; options: --mcpu gfx803
; edit: /s_barrier/d
; gives: race
; edit: /s_mov_b32 m0, -1/d
; gives: uninit
; edit: s/group_segment_fixed_size 512/group_segment_fixed_size 508/
; gives: resources
; edit: s/private_segment_fixed_size .*/private_segment_fixed_size 16/
; gives: resources
; edit: s/next_free_vgpr .*/next_free_vgpr 4/;s/s_endpgm/v_mov_b32 v4, 0\n&/
; gives: resources
; edit: s/kernarg_size .*/kernarg_size 8/
; gives: resources
@tile = internal addrspace(3) global [128 x i32] poison

define amdgpu_kernel void @exchange(ptr addrspace(1) noalias %data, i32 %pick) !reqd_work_group_size !0 {
  %table = alloca [64 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %first = and i32 %id, 31
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  %value = load i32, ptr addrspace(3) %theirs
  %entry = getelementptr i32, ptr addrspace(5) %table, i32 %first
  store volatile i32 %value, ptr addrspace(5) %entry
  %kept = load volatile i32, ptr addrspace(5) %entry
  %sum = add i32 %kept, %pick
  %out = getelementptr i32, ptr addrspace(1) %data, i32 %id
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 128, i32 1, i32 1}
