--- Recognises NIR by its extension, logs and pastes by what is in them, and other files once the user has said so.
local store = require('nir-analyzer.store')

local M = {}

--- Drivers print other things before the first shader, such as the IR that it is made from.
local BYTES_SEARCHED = 4 * 2 ^ 20
local LINES_AT_ONCE = 1000

--- Plain text that is quick to look for, and the pattern around it.
local SIGNS = {
  { 'MESA_SHADER_', 'shader: MESA_SHADER_%u[%u_]*%s*\n' },
  { 'block b', '%f[%w]block b[%l_]*0:' },
  { 'impl main', '%f[%w]impl main {' },
  { 'NIR v', '\nNIR validation failed ' },
  { 'NIR (', '\nNIR %([^\n)]*%) for [%w ]* shader:' },
  -- Loose lines: a definition or a store, in today's spelling and in the one before 23.2.
  { ' %', '%f[%w][18] +%%%d+ = [@(%l]' },
  { ' %', '%f[%w][136][246] +%%%d+ = [@(%l]' },
  { ' %', '%f[%w]%d%d?x%d%d? +%%%d+ = [@(%l]' },
  { 'ssa_', '%f[%w]vec%d%d? +%d%d? +%l* ?ssa_%d+ = ' },
  { '@store_', '@store_[%w_]+ %(%%%d' },
  { 'c store_', 'intrinsic store_[%w_]+ %(ssa_%d' },
}

---@param buffer integer?
---@return string? filetype
local function detect(_, buffer)
  local first, searched = 0, 0
  while buffer and first < vim.api.nvim_buf_line_count(buffer) and searched < BYTES_SEARCHED do
    local lines = table.concat(vim.api.nvim_buf_get_lines(buffer, first, first + LINES_AT_ONCE, false), '\n')
    local text = ('\n' .. lines:sub(1, BYTES_SEARCHED) .. '\n'):gsub('\194\160', ' ')
    for _, sign in ipairs(SIGNS) do
      if text:find(sign[1], 1, true) and text:find(sign[2]) then
        return 'nir'
      end
    end
    first, searched = first + LINES_AT_ONCE, searched + #text
  end
end

---@param buffer integer
---@return boolean
local function is_unnamed(buffer)
  return vim.api.nvim_buf_get_name(buffer) == '' and vim.bo[buffer].buftype == ''
end

--- Neovim shows no diagnostics in a buffer without a name, and gives all such buffers one URI.
---@param event vim.api.keyset.create_autocmd.callback_args
local function give_name(event)
  if is_unnamed(event.buf) then
    vim.api.nvim_buf_set_name(event.buf, 'untitled://' .. event.buf)
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function detect_paste(event)
  if vim.bo[event.buf].filetype == '' and is_unnamed(event.buf) and detect(nil, event.buf) then
    give_name(event)
    vim.bo[event.buf].filetype = 'nir'
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function recall(event)
  if store.read('files')[vim.uri_from_bufnr(event.buf)] then
    vim.bo[event.buf].filetype = 'nir'
  end
end

--- Treats the current file as NIR, now and whenever it is opened.
function M.remember()
  store.write('files', vim.uri_from_bufnr(0), vim.fn.filereadable(vim.api.nvim_buf_get_name(0)) == 1 or nil)
  vim.bo.filetype = 'nir'
end

function M.forget()
  store.write('files', vim.uri_from_bufnr(0), nil)
  vim.bo.filetype = vim.filetype.match({ buf = 0 }) or ''
end

function M.register()
  vim.filetype.add({
    extension = { nir = 'nir' },
    pattern = {
      ['.*%.log'] = detect,
      ['.*%.txt'] = detect,
      -- Neovim keeps one handler for each pattern, so a plain `.*` could displace another plugin's.
      ['.*.?'] = { detect, { priority = -math.huge } },
    },
  })
  local group = vim.api.nvim_create_augroup('nir-analyzer.filetype', {})
  local pastes = { 'TextChanged', 'InsertLeave', 'StdinReadPost' }
  vim.api.nvim_create_autocmd(pastes, { group = group, nested = true, callback = detect_paste })
  vim.api.nvim_create_autocmd('FileType', { group = group, pattern = 'nir', callback = give_name })
  vim.api.nvim_create_autocmd('BufReadPost', { group = group, nested = true, callback = recall })
end

return M
