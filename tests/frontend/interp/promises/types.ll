; Type-based alias analysis. See ../promises.c.

; A char, an untagged access and a type of another root may all meet the int.
; Breaks: !tbaa
define amdgpu_kernel void @scalars(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !tbaa !{!2, !2, i64 0}
  store i8 2, ptr addrspace(1) %p, !tbaa !{!1, !1, i64 0}
  store i32 3, ptr addrspace(1) %p
  store i32 4, ptr addrspace(1) %p, !tbaa !{!6, !6, i64 0}
  %same = load i32, ptr addrspace(1) %p, !tbaa !{!7, !7, i64 0}
  %v = load float, ptr addrspace(1) %q, !tbaa !{!3, !3, i64 0}
  ret void
}

; Breaks: !tbaa
define amdgpu_kernel void @struct_paths(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !tbaa !{!5, !2, i64 8}
  %inner = load i32, ptr addrspace(1) %p, !tbaa !{!4, !2, i64 4}
  %scalar = load i32, ptr addrspace(1) %p, !tbaa !{!2, !2, i64 0}
  %other_field = load i32, ptr addrspace(1) %q, !tbaa !{!4, !2, i64 0}
  ret void
}

; Breaks: !tbaa
define amdgpu_kernel void @new_format(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !tbaa !{!13, !11, i64 0, i64 4}
  %whole = load i64, ptr addrspace(1) %p, !tbaa !{!13, !13, i64 0, i64 8}
  %scalar = load i32, ptr addrspace(1) %p, !tbaa !{!11, !11, i64 0, i64 4}
  %v = load float, ptr addrspace(1) %q, !tbaa !{!12, !12, i64 0, i64 4}
  ret void
}

; Breaks: !tbaa
define amdgpu_kernel void @oldest_format(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !tbaa !{!"int", !0}
  %v = load float, ptr addrspace(1) %q, !tbaa !{!"float", !0}
  ret void
}

; Breaks: constant
define amdgpu_kernel void @immutable(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = load i32, ptr addrspace(1) %q, !tbaa !{!2, !2, i64 0, i64 1}
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: !tbaa
define amdgpu_kernel void @block_fields(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %from = getelementptr i8, ptr addrspace(1) %p, i32 64
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %p, ptr addrspace(1) %from, i32 8, i1 false), !tbaa.struct !20
  %first = load i32, ptr addrspace(1) %p, !tbaa !21
  %second = getelementptr i8, ptr addrspace(1) %q, i32 4
  %v = load i32, ptr addrspace(1) %second, !tbaa !21
  ret void
}

; Loosens: the padding is copied only if %x is 0.
define amdgpu_kernel void @block_padding(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %from = getelementptr i8, ptr addrspace(1) %p, i32 64
  %short = icmp ne i32 %x, 0
  %size = select i1 %short, i32 4, i32 8
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %p, ptr addrspace(1) %from, i32 %size, i1 false), !tbaa.struct !{i64 0, i64 4, !21}
  ret void
}

; The storage of an alloca may have another type in its next lifetime.
; Breaks: !tbaa
define amdgpu_kernel void @new_lifetime(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca [8 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store float 1.0, ptr addrspace(5) %a, !tbaa !{!3, !3, i64 0}
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store i32 1, ptr addrspace(5) %a, !tbaa !21
  %b = getelementptr i8, ptr addrspace(5) %a, i32 %x
  store float 1.0, ptr addrspace(5) %b, !tbaa !{!3, !3, i64 0}
  store i32 1, ptr addrspace(1) %p
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"foreign", !{!"other root"}, i64 0}
!7 = !{!"int", !1, i64 0}
!10 = !{!0, i64 1, !"char"}
!11 = !{!10, i64 4, !"int"}
!12 = !{!10, i64 4, !"float"}
!13 = !{!10, i64 8, !"mixed", !11, i64 0, i64 4, !12, i64 4, i64 4}
!20 = !{i64 0, i64 4, !21, i64 4, i64 4, !{!3, !3, i64 0}}
!21 = !{!2, !2, i64 0}
