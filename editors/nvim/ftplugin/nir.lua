vim.bo.commentstring = '// %s'
vim.bo.comments = 's1:/*,mb:*,ex:*/,://'
-- So that `*` and `w` take `%12` as one word.
vim.opt_local.iskeyword:append('%')

vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword<'
