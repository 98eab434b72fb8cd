%pair = type { i8, float }

declare i32 @llvm.amdgcn.workitem.id.x()

define i32 @square(i32 %x) {
  %r = mul nsw i32 %x, %x
  ret i32 %r
}

define double @mixed(i8 signext %a, half %b, i64 %c, double %d) {
  %a.wide = sitofp i8 %a to double
  %b.wide = fpext half %b to double
  %c.wide = sitofp i64 %c to double
  %ab = fadd double %a.wide, %b.wide
  %cd = fadd double %c.wide, %d
  %r = fadd double %ab, %cd
  ret double %r
}

define i1 @differ(i1 %a, i1 %b) {
  %r = xor i1 %a, %b
  ret i1 %r
}

define <3 x float> @scale(<3 x float> %v, float inreg %by) {
  %one = insertelement <3 x float> poison, float %by, i32 0
  %all = shufflevector <3 x float> %one, <3 x float> poison, <3 x i32> zeroinitializer
  %r = fmul <3 x float> %v, %all
  ret <3 x float> %r
}

define { float, i8 } @swap(%pair %p) {
  %a = extractvalue %pair %p, 0
  %b = extractvalue %pair %p, 1
  %half = insertvalue { float, i8 } poison, float %b, 0
  %r = insertvalue { float, i8 } %half, i8 %a, 1
  ret { float, i8 } %r
}

define ptr addrspace(1) @bump(ptr addrspace(1) %p, i32 %i) {
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %old = load i32, ptr addrspace(1) %at
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %at
  ret ptr addrspace(1) %at
}

define i32 @spaces(ptr %flat, ptr addrspace(3) %local, ptr addrspace(5) %private) {
  %a = load i32, ptr %flat
  %b = load i32, ptr addrspace(3) %local
  %c = load i32, ptr addrspace(5) %private
  %ab = add i32 %a, %b
  store i32 %ab, ptr addrspace(5) %private
  ret i32 %c
}

define void @in_memory(ptr addrspace(5) sret(%pair) %result, ptr addrspace(5) byval(%pair) %p) {
  %whole = load %pair, ptr addrspace(5) %p
  %changed = insertvalue %pair %whole, i8 9, 0
  store %pair %changed, ptr addrspace(5) %result
  ret void
}

define i32 @own_id() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define void @count(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 2 monotonic
  ret void
}

define i32 @through({ ptr addrspace(1), i32 } %span) {
  %p = extractvalue { ptr addrspace(1), i32 } %span, 0
  %i = extractvalue { ptr addrspace(1), i32 } %span, 1
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

define amdgpu_kernel void @takes_struct(ptr addrspace(1) %out, %pair %p) {
  %b = extractvalue %pair %p, 1
  store float %b, ptr addrspace(1) %out
  ret void
}

@weights = addrspace(4) externally_initialized constant [2 x float] zeroinitializer

define float @weight() {
  %r = load float, ptr addrspace(4) getelementptr (float, ptr addrspace(4) @weights, i32 1)
  ret float %r
}
