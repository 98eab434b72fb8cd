; The IR races and stores what nothing wrote, so its code may do both.
; edit: s/global_store_dwordx2 (v[0-9]+), v[^ ]+,/v_mov_b32 v30, v0\nglobal_store_dwordx2 \1, v[30:31],/;s/next_free_vgpr .*/next_free_vgpr 32/
; gives: match
define amdgpu_kernel void @loose(ptr addrspace(1) noalias %out) !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %half = insertelement <2 x i32> poison, i32 %id, i32 0
  store volatile <2 x i32> %half, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 128, i32 1, i32 1}
