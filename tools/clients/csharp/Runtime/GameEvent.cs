namespace Tickbox
{
    /// <summary>
    /// Something that happened in the match. A listener's is lent until the listener returns:
    /// <see cref="Clone"/> it to keep it.
    /// </summary>
    public readonly struct GameEvent
    {
        internal GameEvent(JsonValue json)
        {
            Json = json;
        }

        public JsonValue Json { get; }

        /// <summary>Such as <c>collision_begin</c> or <c>custom</c>.</summary>
        public string Type => Json["type"].AsString();

        public long Tick => Json["tick"].AsLong();

        /// <summary>A custom event's, an entity's or a player's name, or null.</summary>
        public string Name => Json["name"].AsString();

        /// <summary>
        /// The number that ties a predicted event to its confirmation or cancellation, or 0 if it was not
        /// foreseen.
        /// </summary>
        public uint Predicted => Json["predicted"].AsId();

        public JsonValue this[string key] => Json[key];

        public GameEvent Clone() => new GameEvent(Json.Clone());

        public override string ToString() => Json.ToString();
    }
}
