; An endless loop within another.
define void @f(ptr addrspace(1) %p, i1 %c) {
  br label %outer
outer:
  store volatile i32 0, ptr addrspace(1) %p
  br label %inner
inner:
  store volatile i32 1, ptr addrspace(1) %p
  br i1 %c, label %outer, label %inner
}
