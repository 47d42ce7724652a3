--- The split with a shader's machine code, linked line by line to its source.
local follow = require('nir-analyzer.follow')

local M = {}

local namespace = vim.api.nvim_create_namespace('nir-analyzer.link')

---@class nir.Split
---@field source integer
---@field buffer integer
---@field start? integer The first line of the shader that it shows.
---@field origins table<integer, integer[]> The source lines behind each line of the split, all from 0.

--- By source buffer.
---@type table<integer, nir.Split>
local splits = {}

local DOUBTS = { probably = ' ; line uncertain', untraced = ' ; not traced' }

---@param instruction nir.Instruction
---@return string
local function row(instruction)
  if not instruction.trace then
    return '    ' .. instruction.text
  end
  local live = ('%d VGPR, %d SGPR'):format(instruction.liveVgprs, instruction.liveSgprs)
  return ('    %-52s ; %s%s'):format(instruction.text, live, DOUBTS[instruction.trace] or '')
end

---@param code nir.MachineCode
---@return string[] lines
---@return table<integer, integer[]> origins
local function layout(code)
  local maker = code.code == 'driver' and "The driver's code (s: the prediction)" or "nir-analyzer's code"
  local lines, origins = { ('; %s: %s'):format(maker, code.summary) }, {}
  local function add(text, from)
    origins[#lines] = from
    table.insert(lines, (text:gsub('%c', ' ')))
  end
  for _, part in ipairs(code.unsupported) do
    add('; not compiled: ' .. part.reason, { part.line })
  end
  for _, instruction in ipairs(code.instructions) do
    if instruction.label then
      add(instruction.label .. ':')
    end
    add(row(instruction), instruction.lines)
  end
  return lines, origins
end

--- Highlights lines, and moves the cursor to the first of them unless the user is in that buffer.
---@param buffer integer
---@param lines integer[]
local function reveal(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local count = vim.api.nvim_buf_line_count(buffer)
  lines = vim.tbl_filter(function(line)
    return line < count
  end, lines)
  for _, line in ipairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, { line_hl_group = 'NirLinked' })
  end
  local window = vim.fn.bufwinid(buffer)
  if lines[1] and window ~= -1 and buffer ~= vim.api.nvim_get_current_buf() then
    vim.api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
  end
end

---@param split nir.Split
---@param source_line integer
local function link_from_source(split, source_line)
  local lines = {}
  for line, origins in pairs(split.origins) do
    if vim.list_contains(origins, source_line) then
      table.insert(lines, line)
    end
  end
  table.sort(lines)
  reveal(split.source, {})
  reveal(split.buffer, lines)
end

---@param split nir.Split
local function link_from_code(split)
  reveal(split.buffer, {})
  reveal(split.source, split.origins[follow.cursor_line(split.buffer)] or {})
end

---@param split nir.Split
---@param code nir.MachineCode?
---@param problem string?
local function show(split, code, problem)
  local lines, origins = { '; ' .. (problem or ''):gsub('%c', ' ') }, {}
  if code then
    lines, origins = layout(code)
  end
  split.origins = origins
  vim.bo[split.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(split.buffer, 0, -1, false, lines)
  vim.bo[split.buffer].modifiable = false
  local start, window = code and code.shader.range.start.line, vim.fn.bufwinid(split.buffer)
  if window ~= -1 then
    local file = vim.fs.basename(vim.api.nvim_buf_get_name(split.source))
    local subject = code and ('%s:%d, %s shader'):format(file, start + 1, code.shader.stage) or file
    vim.wo[window][0].winbar = vim.fn.strtrans(subject):gsub('%%', '%%%%')
    if start ~= split.start or #lines <= vim.api.nvim_win_get_height(window) then
      vim.api.nvim_win_call(window, function()
        vim.fn.winrestview(start ~= split.start and { lnum = 1, topline = 1 } or { topline = 1 })
      end)
    end
  end
  split.start = start
  link_from_source(split, follow.cursor_line(split.source))
end

---@param source integer
---@return nir.Split
local function create(source)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, ('nir-analyzer://machine-code/%d'):format(source))
  vim.b[buffer].nir_source = source
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].filetype = 'nir-machine-code'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the machine code' })
  local window = vim.api.nvim_open_win(buffer, false, { split = 'right', win = 0 })
  vim.wo[window][0].wrap = false
  vim.wo[window][0].number = false
  return { source = source, buffer = buffer, origins = {} }
end

--- Opens the split for the current buffer.
---@param line? integer Moves there first; from 0.
function M.open(line)
  local source = vim.api.nvim_get_current_buf()
  if line then
    vim.api.nvim_win_set_cursor(0, { line + 1, 0 })
  end
  if splits[source] then
    return
  end
  for other, split in pairs(splits) do
    if #vim.fn.win_findbuf(other) == 0 then
      vim.api.nvim_buf_delete(split.buffer, { force = true })
    end
  end
  local split = create(source)
  splits[source] = split
  local params = { code = 'preferred' }
  local stop, refresh = follow.start(source, {
    method = 'machineCode',
    params = params,
    show = function(code, problem)
      show(split, code, problem)
    end,
    on_cursor = function(source_line)
      link_from_source(split, source_line)
    end,
  })
  vim.keymap.set('n', 's', function()
    params.code = params.code == 'ours' and 'preferred' or 'ours'
    refresh()
  end, { buffer = split.buffer, desc = "Switch between the driver's code and the prediction" })
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { buffer = split.buffer, callback = callback })
  end
  on('CursorMoved', function()
    if vim.api.nvim_buf_is_loaded(source) then
      link_from_code(split)
    end
  end)
  local closer = vim.api.nvim_create_autocmd('BufUnload', {
    buffer = source,
    -- Reading the file again unloads it too.
    callback = vim.schedule_wrap(function()
      if not vim.api.nvim_buf_is_loaded(source) and vim.api.nvim_buf_is_valid(split.buffer) then
        vim.api.nvim_buf_delete(split.buffer, { force = true })
      end
    end),
  })
  on('BufWipeout', function()
    pcall(vim.api.nvim_del_autocmd, closer)
    stop()
    splits[source] = nil
    if vim.api.nvim_buf_is_loaded(source) then
      reveal(source, {})
    end
  end)
end

--- Opens the split, or closes it from either side.
function M.toggle()
  local current = vim.api.nvim_get_current_buf()
  for _, split in pairs(splits) do
    if current == split.source or current == split.buffer then
      return vim.api.nvim_buf_delete(split.buffer, { force = true })
    end
  end
  M.open()
end

return M
