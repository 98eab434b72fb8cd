; Each promise here holds only as far as an intrinsic says, and passes remove those intrinsics.

define amdgpu_kernel void @scope_in_a_loop(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %from = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %next
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr addrspace(1) %from, !noalias !2
  store i32 %v, ptr addrspace(1) %to, !alias.scope !2
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define amdgpu_kernel void @laundered(ptr addrspace(1) %p) {
  store volatile i32 1, ptr addrspace(1) %p, !invariant.group !{}
  %new = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %p)
  store volatile i32 2, ptr addrspace(1) %new, !invariant.group !{}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
