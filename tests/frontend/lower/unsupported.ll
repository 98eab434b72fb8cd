define fp128 @wide(fp128 %x) {
  ret fp128 %x
}
define void @fine() {
  ret void
}
define void @foreign() {
  call void asm "s_nop 0", ""()
  ret void
}
