--- Choosing the target and the wave size of a file.
local choices = require('nir-analyzer.choices')
local follow = require('nir-analyzer.follow')
local server = require('nir-analyzer.server')

local M = {}

---@class nir.Target
---@field name string
---@field waveSizes integer[]
---@field aliases string[]
---@field family string
---@field products? string

local AUTO = { name = 'auto', waveSizes = {}, aliases = {}, family = 'as the setting or the log says' }
local NONE = { name = 'none', waveSizes = {}, aliases = {}, family = 'no code, and pressure in components' }

--- The current file, or the one that the current view shows.
---@return integer
local function source()
  return vim.b.nir_source or vim.api.nvim_get_current_buf()
end

---@param buffer integer
---@param change fun(choice: nir.Choice)
local function choose(buffer, change)
  server.configure(function(settings)
    settings.files = choices.update(buffer, change)
  end)
end

---@return nir.Target[]
local function all()
  return vim.list_extend({ AUTO, NONE }, (server.wait_for('targets') or {}).targets or {})
end

---@param target nir.Target
---@return string[]
local function names_of(target)
  return { target.name, unpack(target.aliases) }
end

---@param target nir.Target
---@return string
local function describe(target)
  local products = target.products and ': ' .. target.products or ''
  return ('%-28s %s%s'):format(table.concat(names_of(target), ' '), target.family, products)
end

---@return string[]
function M.names()
  return vim.iter(all()):map(names_of):flatten():totable()
end

--- Without spaces, and without the words of a card's name that tell no chip from another.
---@param text string
---@return string
local function essence(text)
  local squeezed = text:lower():gsub(' ', ''):gsub('amd', ''):gsub('radeon', '')
  return (squeezed:gsub('(%d)xtx?$', '%1'):gsub('(%d)gre$', '%1'))
end

--- Takes a name, or offers the targets whose names, family or products have the words.
---@param words string[]
function M.select(words)
  local buffer, wanted, known = source(), table.concat(words, ' '):lower(), all()
  local function take(target)
    return target
      and choose(buffer, function(choice)
        choice.target = target ~= AUTO and target.name or nil
        choice.wave = vim.list_contains(target.waveSizes, choice.wave) and choice.wave or nil
      end)
  end
  local named = vim.iter(known):find(function(target)
    return vim.list_contains(names_of(target), wanted)
  end)
  local matches = vim.tbl_filter(function(target)
    return essence(describe(target)):find(essence(wanted), 1, true) ~= nil
  end, known)
  if named then
    take(named)
  elseif #matches > 0 then
    vim.ui.select(matches, { prompt = 'NIR target', format_item = describe }, take)
  else
    vim.notify(('unknown target `%s`; :Nir target lists them'):format(wanted), vim.log.levels.ERROR)
  end
end

--- `auto`, and the sizes that the chip at the cursor has.
---@return string[]
function M.waves()
  local used = server.wait_for('target', {
    textDocument = vim.lsp.util.make_text_document_params(source()),
    position = { line = follow.cursor_line(source()), character = 0 },
  })
  local sizes = vim.tbl_filter(function(size)
    return size >= 32
  end, used and used.waveSizes or {})
  return vim.list_extend(vim.tbl_map(tostring, sizes), { 'auto' })
end

---@param size string
function M.select_wave(size)
  choose(source(), function(choice)
    choice.wave = tonumber(size)
  end)
end

return M
