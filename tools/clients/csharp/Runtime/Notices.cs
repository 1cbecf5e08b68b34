// What a client's listeners are given, besides events and views.
namespace Tickbox
{
    public enum ClientStatus { Connecting, Connected, Reconnecting, Closed }

    /// <summary>How much of the game a client foresees.</summary>
    public enum PredictionLevel { None, Controller, Own, World }

    /// <summary>The server has applied an input.</summary>
    public readonly struct Ack
    {
        internal Ack(JsonValue notice)
        {
            Seq = notice["seq"].AsLong();
            Tick = notice["tick"].AsLong();
            Margin = notice["margin"].AsLong();
        }

        public long Seq { get; }

        public long Tick { get; }

        /// <summary>The ticks that it had to spare. It is negative if the input was late.</summary>
        public long Margin { get; }
    }

    /// <summary>News from the server has moved the player's predicted entity.</summary>
    public readonly struct Correction
    {
        internal Correction(JsonValue notice)
        {
            Tick = notice["tick"].AsLong();
            Distance = notice["distance"].AsFloat();
        }

        public long Tick { get; }

        public float Distance { get; }
    }
}
