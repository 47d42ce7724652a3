" NIR in every dialect. The server's semantic tokens refine this.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_

syntax match nirNumber /\<\%(0x\x\+\|\d\+\%(\.\d\+\)\=\%(e[-+]\=\d\+\)\=\)\>/
syntax match nirType /\<\%(vec\d\+\s\+\)\=\d\+\%(x\d\+\)\=\ze\s\+\%(\%(con\|div\)\s\+\)\=\%(%\|ssa_\|r\)\d/
syntax match nirType /\<\%(float\|u\=int\|bool\)\%(1\|8\|16\|32\|64\)\>/
syntax match nirValue /%\d\+\|\<\%(ssa_\|r\)\d\+\>/ nextgroup=nirSwizzle
syntax match nirSwizzle /\.\l\+/ contained
syntax match nirBlock /\<b\%(lock_\)\=\d\+\>/
syntax match nirAssign /\s=\s\+/ nextgroup=nirOpcode,nirResultType
syntax match nirResultType /(\l\+\d*)/ contained nextgroup=nirOpcode
syntax match nirOpcode /\h\w*\%(\.\l\+\)*!\=/ contained
syntax match nirIntrinsic /@\h\w*/
syntax match nirIntrinsic /\h\w*/ contained
syntax match nirIndex /\<\h\w*\ze=/
syntax match nirHeader /^\h\w*\%(-\w\+\)*\ze: /
syntax match nirMesaError /^error: .*/

syntax keyword nirKeyword intrinsic nextgroup=nirIntrinsic skipwhite
syntax keyword nirKeyword impl block decl_var decl_reg decl_function call
syntax keyword nirControl if else loop break continue return halt goto
syntax keyword nirDivergence con div

syntax match nirComment +//.*+
syntax match nirComment +/\*.\{-}\*/+

highlight default link nirNumber Number
highlight default link nirType Type
highlight default link nirResultType Type
highlight default link nirValue Identifier
highlight default link nirSwizzle Special
highlight default link nirBlock Label
highlight default link nirOpcode Function
highlight default link nirIntrinsic Function
highlight default link nirIndex Constant
highlight default link nirHeader PreProc
highlight default link nirMesaError Error
highlight default link nirKeyword Keyword
highlight default link nirControl Conditional
highlight default link nirDivergence StorageClass
highlight default link nirComment Comment

let b:current_syntax = 'nir'
