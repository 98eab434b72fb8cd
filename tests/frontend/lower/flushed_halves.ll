; Each function must match on every chip, although gfx6 and gfx7 never flush a half themselves.

define half @product(half %x, half %y) "denormal-fp-math"="preserve-sign" {
  %r = fmul half %x, %y
  ret half %r
}

define i1 @is_zero(half %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq half %x, 0.0
  ret i1 %r
}

define half @canonical(half %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = call half @llvm.canonicalize.f16(half %x)
  ret half %r
}

define i1 @is_denormal(half %x) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 144)
  ret i1 %r
}
