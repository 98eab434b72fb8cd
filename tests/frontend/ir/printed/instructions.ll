define amdgpu_gfx noundef range(i32 0, 9) i32 @f(ptr addrspace(5) byval([2 x i32]) align 8 %p, float inreg nofpclass(nan pinf) %0, ...) nounwind memory(argmem: read) "k"="v" {
  %2 = fadd nnan contract float %0, 1.500000e+00
  %c = fcmp fast ult float %2, 0x3FB99999A0000000
  %v = shufflevector <2 x i8> <i8 1, i8 undef>, <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 2>
  %m = alloca i16, i64 4, align 2, addrspace(5)
  %l = load atomic volatile i32, ptr addrspace(5) %p syncscope("agent") acquire, align 4
  %x = cmpxchg weak ptr addrspace(5) %p, i32 %l, i32 -1 acq_rel monotonic, align 4
  %o = extractvalue { i32, i1 } %x, 0
  %r = atomicrmw uinc_wrap ptr addrspace(5) %p, i32 %o seq_cst, align 4, !note !{}
  fence syncscope("workgroup") release
  call void asm sideeffect "s_nop $0", "s"(i32 %r) [ "tag"(i32 1) ]
  switch i32 %r, label %3 [
    i32 1, label %done
  ]

3:
  %t = tail call amdgpu_gfx i32 (ptr addrspace(5), float, ...) @f(ptr addrspace(5) byval([2 x i32]) %p, float inreg %2, i1 %c) cold
  br label %done

done:
  %phi = phi i32 [ 0, %1 ], [ %t, %3 ]
  ret i32 %phi
}
